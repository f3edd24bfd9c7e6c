from refevals import MetricSuite
from refevals.scoring.signature import code_differs, without_version


def test_a_key_in_an_address_that_the_first_release_stored_is_not_compared_or_shown():
    stored = "embedding_similarity|base_url:http://gateway/9f86d081884c7d659a2f/v1|refevals:0.1.0"
    today = "embedding_similarity|base_url:http://gateway/[redacted]/v1|refevals:0.2.0"
    assert without_version(stored) == without_version(today) == today.partition("|refevals")[0]


def signature_of(function):
    return MetricSuite().register("mine", function).evaluate(["a"], ["a"]).signatures["mine"]


def test_a_signature_sees_a_prompt_and_not_a_log():
    def make(prompt):
        log, calls, fill = [], 0, prompt.format

        def judge(outputs):
            nonlocal calls
            calls += 1
            log.append(fill(outputs))
            return 1

        return judge

    judge = make("Be fair. {}")
    assert signature_of(judge) == signature_of(judge) != signature_of(make("Be kind. {}"))


def test_digests_that_were_made_in_different_ways_do_not_tell_of_a_change():
    old, older = (f"function|name:f|refevals:0.2.0|code:1a2b3c4{end}" for end in "de")
    new, other = signature_of(lambda outputs: 1), signature_of(lambda outputs: 0)
    assert not code_differs([old, new, new, "function|name:f|refevals:0.1.0"])
    assert code_differs([old, older])
    assert code_differs([new, other])
