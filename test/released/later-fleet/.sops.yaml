# The private half of this key was thrown away.
creation_rules:
  - path_regex: ^secrets/
    age: age1e3vempf6tjx3ad3fmwasrnsu0qzp39a8ymrvtsta7ledwjzuy55sstpf30
