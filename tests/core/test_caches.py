"""What is remembered is bounded by its length, and forgetting changes no result."""

import gc

import rollwerk
from rollwerk.core.caches import FILE_CHARACTERS, RULE_CHARACTERS, remembered
from rollwerk.games.files import parse_game
from rollwerk.language.tree.terms import Term
from rollwerk.table.catalogue import table_games


def test_a_cache_starts_afresh_past_its_length():
    made = []
    read = remembered(len, 1_000)(made.append)
    first, second, third = (letter * 500 for letter in "abc")
    for text in (first, second, first, third, third, first, first):
        read(text)
    assert made == [first, second, third, first]


def test_short_texts_fill_it_too():
    made = []
    read = remembered(len, 1_000, most_results=10)(made.append)
    for number in [*range(10), 0, 10, 0]:
        read(str(number))
    assert made.count("0") == 2


def long_sum(start):
    return "+".join(f"d6*{start + at}" for at in range(200))


def game_with(rule):
    return parse_game(f'format = 1\nid = "long"\nname = "Long"\n[checks.sum]\nrule = "{rule}"\n')


def count_of_terms():
    gc.collect()
    return sum(isinstance(each, Term) for each in gc.get_objects())


def test_neither_old_rules_nor_games_keep_their_trees():
    before, games = count_of_terms(), []
    for start in range(100):
        rollwerk.roll(long_sum(start)).card()
        games.append(game_with(long_sum(start)))
        games[-1].check("sum").roll().card()
    # All of them together have 200,000 terms.
    assert count_of_terms() - before < 3 * RULE_CHARACTERS
    assert games[0].check("sum").roll(dice=[1] * 200).total == sum(range(200))


def test_a_table_game_that_is_in_use_stays_the_same():
    in_use = table_games("long", "a")
    table_games("long", "b" * FILE_CHARACTERS)
    assert table_games("long", "a") is in_use
