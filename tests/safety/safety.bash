# What the tests of depth and size share.

# The sanitizers need more stack and far more address space, so they get no such limits.
limited() (
    if [[ ${CFLAGS-} != *-fsanitize* ]]; then
        ulimit -s 256 -v 1000000
    fi
    timeout 120 "$@"
)

# Prints its second argument so many times, with each & in it replaced by a count from 1, and
# each @ by that count less one.
repeat() {
    awk -v times="$1" -v text="$2" 'BEGIN {
        count = split(text, letters, "")
        for (i = 1; i <= times; i++)
            for (at = 1; at <= count; at++)
                printf "%s", letters[at] == "&" ? i : letters[at] == "@" ? i - 1 : letters[at]
    }'
}
