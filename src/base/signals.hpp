#pragma once

namespace motes {

/// Installs `handler` for the termination signals, except those that already have a handler, and SIGHUP under nohup.
void install_termination_handler(void (*handler)(int signal_number));

} // namespace motes
