from refevals.scoring.signature import without_version


def test_a_key_in_an_address_that_the_first_release_stored_is_not_compared_or_shown():
    stored = "embedding_similarity|base_url:http://gateway/9f86d081884c7d659a2f/v1|refevals:0.1.0"
    today = "embedding_similarity|base_url:http://gateway/[redacted]/v1|refevals:0.2.0"
    assert without_version(stored) == without_version(today) == today.partition("|refevals")[0]
