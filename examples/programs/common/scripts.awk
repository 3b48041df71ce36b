# Turns gnuplot scripts into a C array of their lines, so that a program needs no data files.
# A script starts at the line "@FOLDER/NAME.gp".
BEGIN {
    print "#include \"common/plot.h\""
    print "const char *const plot_script_lines[] = {"
}
FNR == 1 {
    count = split(FILENAME, part, "/")
    printf "\"@%s/%s\",\n", part[count - 1], part[count]
}
{
    gsub(/[\\"?]/, "\\\\&")
    printf "\"%s\",\n", $0
}
END { print "NULL};" }
