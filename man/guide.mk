# What a newcomer meets first: the language guide and the duel.

dist_man_MANS += man/ges.7
TESTS += tests/guide.bats
EXTRA_DIST += examples/duel.ges tests/guide.awk
