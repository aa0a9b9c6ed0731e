# Turns one command's --help into roff.

# The plain characters would come out as typographic ones, which no shell takes.
function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/`/, "\\(ga", text)
    return text
}

function sentence(text) {
    return "\\&" roff(toupper(substr(text, 1, 1)) substr(text, 2)) "."
}

NR == 1 {
    print sentence($0)
    next
}

/^Usage: / {
    print ".PP\n\\fB" roff(substr($0, length("Usage: ") + 1)) "\\fR"
    next
}

/^Examples:$/ {
    print ".PP\nExamples:\n.RS 4\n.nf"
    in_examples = 1
    next
}

/^$/ {
    if (in_examples)
        print ".fi\n.RE"
    in_examples = 0
    next
}

in_examples {
    print "\\&" roff(substr($0, 3))
    next
}

/^Options:$/ || /^  --help / {
    next
}

# One space stands before the name of an option's value, and more before its help.
match($0, /^  --[a-z-]+( [^ ]+)?/) {
    value = substr($0, 3 + length($1), RLENGTH - 2 - length($1))
    help = substr($0, RLENGTH + 1)
    sub(/^ +/, "", help)
    print ".TP\n\\fB" roff($1) "\\fI" roff(value) "\\fR\n" sentence(help)
    next
}

{
    print "\\&" roff($0)
}
