# title: The Night Ferry
INCLUDE quay.ink
EXTERNAL chime()
CONST FARE = 2
VAR coins = 3
VAR mood = "calm"
VAR warm = false

The last ferry is late{chime()}. # weather: fog
-> quay ->
"All aboard, -> deck

=== function chime ===
, and a bell rings <i>twice</i>

=== function pay(ref purse, price) ===
{ purse < price:
    ~ return false
}
~ purse -= price
~ return true

=== function count(n) ===
{ n:
- 0: no coins
- 1: one coin
- else: {n} coins
}

=== deck ===
<> if you can pay."
- (rail)
{&Gulls|Ropes|Waves} {stopping: murmur|mutter|go on}. {!You count {count(coins)}.|You count again.}
*   (paid) {coins >= FARE} [Pay the fare]
    ~ warm = pay(coins, FARE)
    The mate nods<>
    * * "Thank you[."]," you say, and <>
    * * [Say nothing], and <>
    - - he lets you in.
    ~ mood = "glad"
    -> cabin(1) ->
+   {not paid && rail < 3} Wait[ {rail == 1:a while|some more}]. You are {mood}.
*   ->
    -> landing
-   -> rail

= landing
You land {mood}, with {count(coins)}. Warm: {warm}. {(coins - 5) / 2} {(coins - 5) % 3} {7 * 3 / 2}
-> END

=== cabin(cups) ===
+ {cups < 3} [Drink cup {cups}] -> cabin(cups + 1)
+ [Go out] ->->
