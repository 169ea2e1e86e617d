### All that advgen itself says to a player, in the syntax of Project Fluent.
### A value is plain text, and { $name } is a slot. Each group lists the slots that it has.
### In a project, a key that is left out keeps its usual words.

## Pages

untitled = The Beginning
begin = Let the journey begin!
continue = Continue
restart = Start again
won = You have won
lost = The end
notice-fault = Sorry, this part of the game has a mistake in it. Please try something else, and tell the author.
notice-damaged = This address is not a place in the game. Part of it may have been lost when it was copied.
notice-outdated = The game has changed since this address was saved, and it no longer has that place.
notice-offline = This part of the game could not be loaded. Check your connection, and then reload the page.
notice-no-script = This game needs JavaScript. Turn it on for this page, and then reload.
notice-changed = The game has changed since this was saved, so some things may not be as you left them.
notice-rewound = The game has changed since this was saved, and one of your choices is no longer in it. You are back at the last point that still holds.
notice-storage = This browser will not keep your game, because its storage is full or turned off.
notice-not-a-save = That file is not a saved game.
notice-other-game = That file was saved from another game.

## The player's menu
## Slots: $number

resume = Continue your game
resume-earlier = Or go back to an earlier game:
loading = Loading…
menu = Menu
menu-undo = Undo
menu-saves = Saves
menu-mute = Mute
menu-restart = Restart
menu-close = Close
menu-cancel = Cancel
menu-ok = OK
menu-slot = Slot { $number }
menu-empty = Empty
menu-save = Save
menu-load = Load
menu-saved = Saved.
menu-save-file = Save to a file
menu-load-file = Load from a file
menu-ask-restart = Start the game again from the beginning?
menu-ask-replace = Replace the game that is saved in this slot?

## Directions
## Each has its label on the compass, its name, and the words that follow "go".

compass-north = N
compass-northeast = NE
compass-east = E
compass-southeast = SE
compass-south = S
compass-southwest = SW
compass-west = W
compass-northwest = NW
compass-up = U
compass-down = D
compass-in = In
compass-out = Out
name-north = north
name-northeast = northeast
name-east = east
name-southeast = southeast
name-south = south
name-southwest = southwest
name-west = west
name-northwest = northwest
name-up = up
name-down = down
name-in = in
name-out = out
way-north = north
way-northeast = northeast
way-east = east
way-southeast = southeast
way-south = south
way-southwest = southwest
way-west = west
way-northwest = northwest
way-up = up
way-down = down
way-in = in
way-out = out

## Block maps
## Slots: $column $row $block $way

map-label = The map, with a pin on this square. North is to the upper right.
map-here = Column { $column }, row { $row }: { $block }.
map-hidden = Higher blocks hide this square in the picture.
map-level = { $way }: { $block }.
map-step-up = { $way }: { $block }, a step up.
map-step-down = { $way }: { $block }, a step down.
map-high-above = { $way }: { $block }, high above.
map-far-below = { $way }: { $block }, far below.
block-none = nothing
block-dirt = dirt
block-grass = grass
block-stone = stone
block-water = water
ground-dirt = Bare earth.
ground-grass = Grass.
ground-stone = Bare stone.
ground-water = Water.

## Articles
## These are lists, with commas between. An article that starts an item's name tells its grammar.

articles-definite = the
articles-indefinite = a, an
articles-mass = some
articles-masculine = { "" }
articles-feminine = { "" }
articles-neuter = { "" }
articles-plural = { "" }
articles-before-vowel = an
articles-before-consonant = a
# A name with one of these beginnings starts with a vowel, unless it has one of the next.
# Accents do not count. If the first list is empty, the rules of English decide.
vowels = { "" }
not-vowels = { "" }
# The cases for which an item may spell its name, as in (case dative "Löwen").
cases = { "" }

## Forms of a noun
## Each key noun-FORM gives other messages the slots $noun-FORM and $second-FORM. You may add forms.
## $class is player, proper, plural, masculine, feminine or neuter, and follows the article.
## $article is none, definite, indefinite, mass or own. $initial is vowel or consonant.
## $kind is thing, actor, substance, topic or player. $number is singular or plural.
## $written is the name with the article that the author gave. $name-CASE is the name in a case.
## Slots: $name $written $class $article $initial $kind $gender $number

noun-the =
    { $article ->
        [none] { $name }
       *[other] the { $name }
    }
# The form for a line of a list.
noun-listed =
    { $article ->
        [none] { $name }
        [own] { $written }
        [definite] { noun-the }
        [mass] some { $name }
       *[indefinite] { $initial ->
                [vowel] an { $name }
               *[consonant] a { $name }
            }
    }

## Rooms and their lists
## A note follows an item in a list, and $second is what holds that item.
## In English, $actor, $I, $noun, $second and VERB("see") follow the spin.
## Every noun also has the slots $noun-gender, $noun-number and $noun-kind.
## Slots: $actor $I $noun $second

list-seen = { $actor } { VERB("see") }
list-carried = { $actor } { VERB("have") }
carrying-nothing = { $actor } { VERB("have") } nothing.
darkness = It { VERB("is") } too dark to see.
door-closed = { $actor } { VERB("find") } { $noun } closed.
door-locked = { $actor } { VERB("find") } { $noun } locked.
actor-leaves = { $noun } { VERB("leave") }.
actor-arrives = { $noun } { VERB("arrive") }.
not-in-view = { $noun } { VERB("are") } not in view.
note-open = open
note-closed = closed
note-locked = locked
note-lit = lit
note-worn = worn
note-in = in { $second-the }
note-on = on { $second-the }
note-worn-by = worn by { $second-the }
note-carried-by = carried by { $second-the }
note-part-of = part of { $second-the }

## Joining words
## Slots: $first $second

join-comma = { $first }, { $second }
join-and = { $first } and { $second }
join-or = { $first } or { $second }
# A list's heading with its items, in the terminal.
join-list = { $first } { $second }.

## Commands
## A command is the text of a link, and the $command of a sentence about it. With its first noun
## left empty, it is also the button beside that item. $from names the vessel, if there could be several.
## An author's own verb has $verb and $joiner, and $plain-joiner is the latter without accents.
## Slots: $actor $I $noun $second $way $from $verb $joiner $plain-joiner

command-go = go { $way }
command-look = look around
command-inventory = take stock
command-wait = wait
command-examine = examine { $noun }
command-read = read { $noun }
command-talk = talk to { $noun }
command-ask = ask { $noun }
command-ask-about = ask { $noun } about { $second }
command-take = take { $noun }
command-take-from = take { $noun } from { $second }
command-wear = wear { $noun }
command-remove = take off { $noun }
command-remove-from = take off { $noun } from { $second }
command-unlock = unlock { $noun }
command-unlock-with = unlock { $noun } with { $second }
command-open = open { $noun }
command-open-with = open { $noun } with { $second }
command-close = close { $noun }
command-lock = lock { $noun }
command-lock-with = lock { $noun } with { $second }
command-light = light { $noun }
command-light-with = light { $noun } with { $second }
command-extinguish = put out { $noun }
command-fill = fill { $noun } with { $second }
command-drink = drink { $noun }
command-pour = pour out { $noun } { $from }
command-pour-on = pour { $noun } { $from } on { $second }
command-pour-into = pour { $noun } { $from } into { $second }
command-use = use { $noun }
command-use-with = use { $noun } on { $second }
command-climb = climb { $noun }
command-put-in = put { $noun } in { $second }
command-put-on = put { $noun } on { $second }
command-give = give { $noun } to { $second }
command-drop = drop { $noun }
command-own = { $verb } { $noun }
command-own-joined = { $verb } { $noun } { $joiner } { $second }
from-vessel = from { $second }
button-talk = talk

## What comes of a command
## In English, $actor, $I, $noun, $second and VERB("see") follow the spin.
## Every noun also has the slots $noun-gender, $noun-number and $noun-kind.
## VERB($command) tells the first word of the command as done.
## Slots: $actor $I $noun $second $command $reason

failed = { $actor } { VERB("cannot") } { $command }: { $reason }.
refused = { $actor } { VERB("decide") } not to { $command }: { $reason }.
done-nothing = { $actor } { VERB($command) }, but nothing { VERB("comes") } of it.
done-wait = Time { VERB("passes") }.
done-examine = { $actor } { VERB("see") } nothing special about { $noun }.
done-read = There { VERB("is") } nothing to read on { $noun }.
done-talk = { $noun } { VERB("do") } not answer.
done-ask = { $noun } { VERB("have") } nothing to say about that.
done-take = { $actor } { VERB($command) }.
done-wear = { $actor } { VERB("put") } on { $noun }.
done-remove = { $actor } { VERB($command) }.
done-unlock = { $actor } { VERB($command) }.
done-open = { $actor } { VERB($command) }.
done-close = { $actor } { VERB($command) }.
done-lock = { $actor } { VERB($command) }.
done-light = { $actor } { VERB($command) }.
done-extinguish = { $actor } { VERB($command) }.
done-fill = { $actor } { VERB($command) }.
done-drink = { $actor } { VERB("drink") } a little of { $noun }.
done-pour = { $actor } { VERB($command) }.
done-pour-on = { $actor } { VERB($command) }.
done-pour-into = { $actor } { VERB($command) }.
done-put-in = { $actor } { VERB($command) }.
done-put-on = { $actor } { VERB($command) }.
done-give = { $actor } { VERB($command) }.
done-drop = { $actor } { VERB($command) }.

## Why a command fails
## Each is the $reason of `failed` or `refused`.
## Slots: $actor $I $noun $second

reason-no-way = there { VERB("is") } no way
reason-too-dark = it { VERB("is") } too dark
reason-out-of-reach = { $noun } { VERB("are") } out of reach
reason-second-out-of-reach = { $second } { VERB("are") } out of reach
reason-not-held = { $I } { VERB("are") } not holding { $noun }
reason-second-not-held = { $I } { VERB("are") } not holding { $second }
reason-already-held = { $I } { VERB("have") } { $noun } already
reason-held-by-another = someone else { VERB("has") } { $noun }
reason-not-there = { $noun } { VERB("are") } not there
reason-fixed = { $noun } { VERB("are") } fixed in place
reason-not-portable = { $noun } { VERB("are") } not to be carried
reason-needs-vessel = { $noun } { VERB("need") } something to be carried in
reason-no-place-here = this { VERB("is") } no place for { $noun }
reason-no-place-there = that { VERB("is") } no place for { $noun }
reason-inside-itself = nothing { VERB("goes") } inside itself
reason-nothing-goes-in = nothing { VERB("goes") } in { $second }
reason-nothing-stays-on = nothing { VERB("stays") } on { $second }
reason-not-alive = { $second } { VERB("are") } not alive
reason-unwanted = { $second } { VERB("do") } not want { $noun }
reason-already-worn = { $I } { VERB("are") } wearing { $noun } already
reason-not-worn = { $I } { VERB("are") } not wearing { $noun }
reason-not-wearable = { $noun } { VERB("are") } not for wearing
reason-not-removable = { $noun } { VERB("do") } not come off
reason-open = { $noun } { VERB("are") } open
reason-already-open = { $noun } { VERB("are") } open already
reason-does-not-open = { $noun } { VERB("do") } not open
reason-closed = { $noun } { VERB("are") } closed
reason-second-closed = { $second } { VERB("are") } closed
reason-vessel-closed = what { VERB("holds") } { $noun } { VERB("is") } closed
reason-already-closed = { $noun } { VERB("are") } closed already
reason-does-not-close = { $noun } { VERB("do") } not close
reason-locked = { $noun } { VERB("are") } locked
reason-already-locked = { $noun } { VERB("are") } locked already
reason-not-locked = { $noun } { VERB("are") } not locked
reason-no-lock = { $noun } { VERB("have") } no lock
reason-no-key = { $I } { VERB("carry") } no key that { VERB("fits") }
reason-wrong-key = { $second } { VERB("do") } not fit
reason-already-lit = { $noun } { VERB("are") } lit already
reason-not-lit = { $noun } { VERB("are") } not lit
reason-no-light = { $noun } { VERB("give") } no light
reason-shines-on = { $noun } { VERB("shine") } on regardless
reason-not-a-drink = { $noun } { VERB("are") } not a drink
reason-full = { $noun } { VERB("are") } full
reason-second-full = { $second } { VERB("are") } full
reason-wrong-vessel = { $noun } { VERB("do") } not hold { $second }
reason-not-enough = there { VERB("is") } not enough of { $second } here
reason-nothing-to-pour = there { VERB("is") } nothing to pour
reason-carrying-none = { $I } { VERB("are") } not carrying any
reason-already-there = that { VERB("is") } where it { VERB("is") }

## Replies in the terminal
## Slots: $word $words $options $number $file

play-exits = Exits: { $options }.
play-over = The game is over. You can undo, restart, restore or quit.
play-dead-end = There is no way on from here, although the game has not ended. You can undo, restart, restore or quit.
play-help = To follow a link, type its number or some of its words. Directions may be short, as in n, sw or u. Join commands with “then”.
play-help-orders = The game itself takes look, links, again, undo, restart, save NAME, restore NAME and quit.
play-help-verbs = In a room, say what to do, as in “put the key in the box”. The verbs are: { $options }. x is short for examine, and i lists what you have.
play-empty = Type a command, or help.
play-too-long = A line can have at most { $number } characters.
play-unreadable = That line was not UTF-8, and is left out. Set the terminal to UTF-8.
play-no-such-link = There is no link { $number }.
play-no-such-way = No link leads that way.
play-no-such-words = No link has all of those words.
play-no-such-item = Nothing here is called “{ $words }”.
play-no-verb = Start with a verb, as in “examine”.
play-no-room = This is not a room, and lists no items.
play-unknown-word = I do not know the word “{ $word }” here.
play-mistyped-word = I do not know the word “{ $word }” here. Did you mean “{ $words }”?
play-partly-understood = I understood only as far as “{ $words }”.
play-which-link = Which do you mean: { $options }? Type its number.
play-which-item = Which do you mean: { $options }?
play-which-way = Which way?
play-where = Where?
play-what = “{ $words }” what?
play-nothing-fits = There is nothing here to do that with.
play-held-back = No link does that here, so the game stays as it was.
play-nothing-to-repeat = There is nothing to repeat.
play-nothing-to-undo = There is nothing to undo.
play-undone = Undone.
play-saved = Saved in { $file }.
play-lost-choice = The game has changed since this was saved, and your choice “{ $words }” cannot be made now. You are back at the point just before it.

## What players type: verbs
## These are lists, in which letter case and accents do not count. `help` shows the first of each.
## A verb of two words may be parted by its nouns. A joiner stands before the second noun.

words-go = go, walk, run, head, enter, go through, go to
words-look = look around, look, l, look round
words-inventory = take stock, inventory, i, inv, take inventory
words-wait = wait, z
words-examine = examine, x, look at, look in, look inside, look, l, inspect, search
words-read = read
words-talk = talk to, talk, talk with, speak to, speak with, speak, greet
words-ask = ask, question
words-take = take, get, pick up, grab
words-wear = wear, put on, don
words-remove = take off, remove, doff
words-unlock = unlock
words-open = open
words-close = close, shut
words-lock = lock
words-light = light, turn on, switch on
words-extinguish = put out, extinguish, turn off, switch off, blow out, douse
words-fill = fill
words-drink = drink, drink from, sip
words-pour = pour, pour out, empty, spill
words-use = use
words-climb = climb, climb up, climb down, climb on
words-put = put, place, insert, drop
words-give = give, offer, hand
words-drop = drop, put down
joiners-ask = about
joiners-take = from, out of, off
joiners-remove = from
joiners-unlock = with, using
joiners-open = with, using
joiners-lock = with, using
joiners-light = with, using
joiners-fill = with, from, at, in
joiners-pour = on, onto, over, in, into
joiners-use = on, with, in
joiners-put = in, into, inside, on, onto, upon, at
joiners-give = to

## What players type: directions and orders to the game

words-north = north, n
words-northeast = northeast, ne
words-east = east, e
words-southeast = southeast, se
words-south = south, s
words-southwest = southwest, sw
words-west = west, w
words-northwest = northwest, nw
words-up = up, u
words-down = down, d
words-in = in, inside, enter, get in
words-out = out, outside, exit, leave, get out
words-again = again, g
words-undo = undo
words-restart = restart
words-quit = quit, q
words-help = help
words-links = links
words-save = save
words-restore = restore

## What players type: small words

# These are passed over.
words-article = the, a, an, some, my, your
# These are passed over at the start of a noun.
words-before-noun = { "" }
# These may trail a noun, as in "hang the cloak up on the peg".
words-particle = up, down, back
words-preposition = with, in, into, on, onto, to, from, at, about, under, of, off
words-and = and, then
words-all = all, everything
words-except = except, but, except for, apart from
words-me = me, myself, self, yourself
words-it = it
words-him = him
words-her = her
words-them = them
words-one = one
words-ordinal = first, second, third
words-floor = floor, ground
# The joiners of `put` that mean on, and those that mean in or on, whichever suits.
words-on = on, onto, upon
words-at = at
# These lead to the vessel that something is poured from.
words-from = from
# The endings of a plural. The ending of its singular may follow a slash.
plural-endings = s, es, ies/y, ves/f, ves/fe, men/man, mice/mouse
# The endings that a word of a name may gain or lose in a sentence.
case-endings = { "" }
# Whether the verb may also come last: yes or no.
verb-may-follow = no
