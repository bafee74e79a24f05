# Reads `tmux capture-pane -e`, and writes each visible word with the style that it has.
BEGIN { RS = "\033\\[" }
NR > 1 {
  end = index($0, "m")
  count = split(substr($0, 1, end - 1), codes, ";")
  for (i = 1; i <= count; i++) {
    if (codes[i] == 0) bold = dim = reverse = colour = ""
    else if (codes[i] == 1) bold = "bold"
    else if (codes[i] == 2) dim = "dim"
    else if (codes[i] == 7) reverse = "reverse"
    else if (codes[i] == 38) colour = codes[i += 2]
    else if (codes[i] == 39) colour = ""
  }
  $0 = substr($0, end + 1)
}
{ for (i = 1; i <= NF; i++) print $i, bold, dim, reverse, colour }
