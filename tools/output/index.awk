# Turns labs/course.txt into the index of the pages that `make course` writes.

function escaped(text) {
    gsub(/&/, "\\&amp;", text)
    gsub(/</, "\\&lt;", text)
    return text
}

# A lab's source opens with its question, which ends at the comment's first empty line.
function question(name,    source, line, text) {
    source = "labs/" name ".c"
    while ((getline line < source) > 0 && sub(/^(\/| )\* /, "", line))
        text = text " " line
    close(source)
    return escaped(substr(text, 2))
}

function links(page, bits) {
    return sprintf("<a href='%s.html'>%s</a> (<a href='%s.svg'>diagram</a>)",
                   page, bits == 32 ? "i386" : "x86-64", page)
}

BEGIN {
    heading["core"] = "The core tour"
    heading["further"] = "Further labs"
    print "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>"
    print "<meta name='viewport' content='width=device-width, initial-scale=1'>"
    print "<link rel='icon' href='data:,'>"
    print "<title>Stack frames, step by step</title>\n<style>"
    print ":root { color-scheme: light dark; }"
    print "body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif; }"
    print "article { padding: 0.6em 0; border-top: 1px solid #8886; }"
    print "h3, article p { margin: 0; font-size: 1em; }"
    print "article p + p { font-size: 0.85em; }"
    print "</style>\n<h1>Stack frames, step by step</h1>"
    print "<p>Each page replays a real run of a short program, recorded by framewalk."
    print "Step with the Right and Left keys, and press ? for the others.</p>"
}

/^[a-z]/ {
    if ($2 != group)
        print "<h2>" heading[group = $2] "</h2>"
    count = split($3, sizes, ",")
    printf "<article><h3><a href='%s.html'>%s</a></h3>\n<p>%s</p>\n<p>%s", $1, $1, question($1),
           links($1, sizes[1])
    if (count > 1)
        printf " &middot; %s", links($1 "-" sizes[2], sizes[2])
    print "</p></article>"
}
