# Turns each panels.txt into lines of a C array, so that a program needs no data files.
BEGIN { print "#include \"common/figure.h\"\nconst char *const panel_lines[] = {" }
{ printf "\"%s\",\n", $0 }
END { print "NULL};" }
