"""The English that a search for tools knows: words to pass over, and words that stand for one another."""

_FILLERS = """
    a about an and any are as at be been but by can could did do does for from has have how i if in into is it its me my
    of on or our please should so that the their them then there these they this to us was we were what when where which
    who will with would you your
"""
FILLERS = frozenset(_FILLERS.split())

# A model asks for an action in its own words, and each server has its own word for the same few actions.
_ALIKE = """
    create add new make post
    get read fetch retrieve show view
    list show all
    search find query look filter
    update edit change modify patch set
    delete remove drop
    write save
    run execute trigger start
    folder directory
    issue ticket bug
    user member people
    repository repo
    configuration config
    environment env
"""
ALIKE = [line.split() for line in _ALIKE.strip().splitlines()]

SHORT_FOR = {"pr": "pull request", "prs": "pull request", "mr": "merge request", "db": "database"}
