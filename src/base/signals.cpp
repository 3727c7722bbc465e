#include "base/signals.hpp"

#include <csignal>
#include <initializer_list>

namespace motes {

void install_termination_handler(void (*handler)(int signal_number)) {
    for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2}) {
        struct sigaction action{};
        sigaction(signal_number, nullptr, &action);
        if (action.sa_handler == SIG_DFL || (action.sa_handler == SIG_IGN && signal_number != SIGHUP)) {
            action.sa_handler = handler;
            action.sa_flags = SA_RESTART;
            sigaction(signal_number, &action, nullptr);
        }
    }
}

} // namespace motes
