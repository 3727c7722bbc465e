#!/usr/bin/env bash
# Regenerates docs/reference.md and the images: remake.sh MOTES [reference]. With `reference`, it only prints that page.
set -euo pipefail
motes=$1
docs_directory=$(dirname "$0")

print_reference() {
    echo "# Reference"
    echo
    echo "What \`motes scenes\` and \`motes params ENGINE\` print. \`./dev docs\` remakes this page."
    # shellcheck disable=SC2016
    printf '\n## Scenes\n\n```text\n%s\n```\n' "$("$motes" scenes)"
    for engine in $("$motes" scenes | awk '{ print $2 }' | uniq); do
        # shellcheck disable=SC2016
        printf '\n## %s\n\n```text\n%s\n```\n' "$engine" "$("$motes" params "$engine")"
    done
}

if [[ ${2:-} == reference ]]; then
    print_reference
    exit
fi
print_reference >"$docs_directory/reference.md"

temporary_directory=$(mktemp -d)
trap 'rm -r "$temporary_directory"' EXIT
render_image() {
    "$motes" run "${@:2}" --size 1280x720 --png "$temporary_directory/image.png"
    ffmpeg -v error -y -i "$temporary_directory/image.png" -vf scale=800:-1:flags=area -q:v 4 \
        "$docs_directory/images/$1.jpg"
}
ffmpeg -v error -y -width 128 -height 128 -i "$docs_directory/../assets/motes.svg" \
    "$docs_directory/../assets/motes.png"
render_image lattice prism
render_image cyclone tornado --ticks 420
render_image planet living-planet --ticks 900
render_image wells galaxy --ticks 300
render_image forces pinwheel --ticks 41
"$motes" run chain-reaction --ticks 540 --ticks-per-frame 15 --fps 10 --size 480x270 --quality small \
    --video "$docs_directory/images/chain-reaction.gif"
