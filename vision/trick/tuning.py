"""Every tunable of the trick's logic.

Lengths are in card heights and times in seconds. Costs are in nats: a story that costs 1 more is e times less likely.
A pace is the usual time from one card of a story to the next.
"""

# Naming a card
SURE = 0.97  # Confidence. A still card repeats its mistakes, so that time cannot make up for much doubt.
NAMED_AFTER = 0.09  # Seconds of sure readings.
DOUBT = 0.04  # The share of a reading's probability that is spread over the whole deck.

# Matching sightings to visits
MATCH_GATE = 5.5  # Cost.
MATCH_DISTANCE = 2.0  # Cost per card height.
MATCH_ABSENCE = 9.0  # Cost per second.
MATCH_CHANGE = 4.0  # Cost, when a card at rest becomes readable or unreadable.
DROPOUT = 0.3  # Seconds without a sighting in which a card still counts as in view.
COVERED = 1.5  # Seconds for which a card with no neighbour can be hidden on its spot.
DEALING = 0.8  # Seconds for which a hand can hide a card before the one that it lays on top shows.
MOVED_UNSEEN = 3.0  # Seconds for which a hand can hide a card while moving it among others.
OPENING = 0.25  # Seconds from the start of the source in which whatever is seen is scenery.
NOISE = 0.03  # Seconds. Anything seen for less is forgotten.
GLIMPSE = 0.13  # Seconds. A named card seen for less takes no slot.
PATIENCE = 0.4  # Seconds for which a card in view may stay unread before its slot says so.
REMEMBERED = 16  # Visits that are out of view; as many again that may have been no card.

# Places
ON_ITS_SPOT = 0.1  # Card heights.
STILL = 0.2  # Card heights that a card at rest may wander.
RESTING = 0.2  # Seconds in one place that make a stay.
SAME_PLACE = 0.35  # Card heights.
ELSEWHERE = 0.8  # Card heights.
BESIDE = 0.95  # Card heights from centre to centre: nearer than a card of another row can lie.
NEIGHBOURING = 1.15  # Card heights from centre to centre.
NEXT_IN_ROW = 1.6  # The row's longest steps from its nearest card, within which another card is part of it.
EVEN_ROW = 1.4  # The longest step over the shortest, and the largest card over its neighbour.
NEARER = 1.25  # The height of a whole card that is held before another, over that one's.
LARGEST_EDGE = 1.8  # The height of an outline guessed from one corner, over that of the cards beside it.
STRAIGHT_ROW = 0.22  # Card heights from the line between its ends.

# How a row was filled
TOGETHER = 0.17  # Seconds between two cards that came at once.
GRADUAL = 0.25  # The share of the time between two cards from which one came to light gradually.
SWEPT = 0.45  # The share that it takes a passing hand to uncover one.
QUICK = 0.45  # Seconds between two cards, below which any uncovering at all casts doubt on their being dealt.
SWEEP = 0.8  # Seconds between two cards, at most, for a passing hand.
CARRIED_WITHIN = 1.5  # Seconds from a card's arrival in which moving with a neighbour means that it came with it.

# The costs of a story's own cards
RHYTHM = 3.3  # Cost per squared log of a gap over the pace.
PAUSE = 2.5  # The most that one gap costs for its rhythm.
LONG_TALK = 60.0  # Seconds, beyond which a gap also costs the log of its length over this.
OUTAGE = 0.4  # Cost per second for which the camera was lost between two cards.
GLIMPSED_MEMBER = 3.0
FAINT_MEMBER = 4.5  # It was never clearly a card of its own.
SCENERY_MEMBER = 4.5  # It was there before the trick, and did not make way for the next card.
FIFTH_AS_MEMBER = 3.0  # It is the last trick's hidden card.
BRIEF_MEMBER = 1.5  # It was up for under BRIEF times as long as the others.
BRIEF = 0.5
ODD_ONE_OUT = 4.0  # The other three share a spot or a row.
LYING_APART = 6.0  # The same, while they lie there.
LEFT_OUT_OF_TURN = 6.0  # It was taken away while an earlier card stayed.
NOT_IN_TURN = 7.0  # Two came together, or one was moved after the next had come.
UNEVEN_ROW = 2.5  # Cost per log of the unevenness beyond EVEN_ROW.
CROOKED_ROW = 10.0  # Cost per card height beyond STRAIGHT_ROW.
FILLED_OUT_OF_TURN = 1.0
REPLACED = 1.0  # For each new card in a row that has had its answer. The next trick may be dealt onto it.
ROW_CHANGED = 6.5  # For an answered row that now lies otherwise, amid cards that give it no new answer.
REFILL = -1.0  # Added to the surprise that the unreadable card is this one, shown again.
REFILL_UNASKED = 1.5  # It was shown again before the fourth card.

# The costs of every other card seen
UNEXPLAINED_CARD = 7.0
EARLIER = 2.6  # For all the cards before a break together. Talk is a little likelier than an abandoned trick.
CLEARED = 1.5  # For earlier cards that were cleared away together, or are no part of a row.
BREAK = 2.0  # Paces, of at least a BEAT, before a story, from which the cards before it cost EARLIER.
NO_BREAK = 1.2  # Paces, up to which they cost UNEXPLAINED_CARD.
SHOWN_AGAIN = 2.0
BEGUN_AGAIN = 1.0  # The story opens with the card that the earlier ones opened with.
APART = 1.5
TAKEN_BACK = 1.0
MISREAD_UNDER = 2.0  # The corner of a member in a pile, of which too little shows to be read rightly.
FIFTH_REMOVED = 5.0  # The most for one of five that was taken from the row.
FLEETING = 60.0  # Cost per square of the paces for which it was seen.
POOR_LOOK = 18.0  # The same, for an unread or misread card on a member's spot just before or after it was read.

# The decision
UNEXPLAINED = 9.5  # The cost of what nobody foresaw.
MARGIN = 3.0  # The cost by which an answer must lead every rival.
USUAL_PACE = 1.2  # Seconds, where a story has none of its own.
OVERDUE_AFTER = 1.2  # Paces.
OVERDUE = 6.0  # An unfinished story's cost per pace after that.
MOST_OVERDUE = 7.0
SLOWEST_PACE = 4.0  # Seconds: the most that is expected.
LONE_PACE = 1.5  # Seconds: the least that is expected after a first card.
BEAT = 0.74  # Seconds at rest before the audience's reveal.
SETTLING = 0.3  # Seconds after which a held card counts as at rest, even if it is not.
PLAIN = 0.5  # The cost up to which nothing was odd.
ODD_WAIT = 1.3  # Paces of further waiting per cost beyond that.
LONGEST_WAIT = 5.0  # Seconds.
NEXT_CARD_DUE = 1.6  # Paces: the longest wait for cards shown in turn, and for a row that is still coming into view.
ENDS_AFTER = 3.0  # Seconds of an empty view that end a trick.
CANDIDATES = 7  # The latest visits, from which stories are made.
DOUBTFUL_CANDIDATES = 3  # The same, of those that were only glimpsed or may have been no card.
CROWD = 6  # Visits from which the stories are many, and are told again only every so often.
RETELL_EVERY = 0.25  # Seconds.
MOST_SKIPPED = 2  # Other cards after the first of a story that is not laid out.
