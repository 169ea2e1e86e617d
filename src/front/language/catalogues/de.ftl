### The German catalogue, written by a language model. `en.ftl` explains the keys and their slots.

## Pages

untitled = Der Anfang
begin = Das Abenteuer beginnt!
continue = Weiter
restart = Von vorn beginnen
won = Du hast gewonnen
lost = Ende
notice-fault = Dieser Teil des Spiels enthält leider einen Fehler. Versuche etwas anderes, und gib dem Autor Bescheid.
notice-damaged = Diese Adresse führt an keine Stelle des Spiels. Vielleicht ging beim Kopieren ein Teil verloren.
notice-outdated = Das Spiel hat sich geändert, seit diese Adresse gespeichert wurde, und diese Stelle gibt es nicht mehr.
notice-offline = Dieser Teil des Spiels konnte nicht geladen werden. Prüfe deine Verbindung, und lade die Seite neu.
notice-no-script = Dieses Spiel braucht JavaScript. Schalte es für diese Seite ein, und lade sie neu.
notice-changed = Das Spiel hat sich seit dem Speichern geändert. Vielleicht ist nicht mehr alles so, wie du es verlassen hast.
notice-rewound = Das Spiel hat sich seit dem Speichern geändert, und eine deiner Entscheidungen gibt es nicht mehr. Du bist wieder an der letzten Stelle, die noch gilt.
notice-storage = Dieser Browser kann dein Spiel nicht aufbewahren, weil sein Speicher voll oder abgeschaltet ist.
notice-not-a-save = Diese Datei ist kein Spielstand.
notice-other-game = Diese Datei stammt aus einem anderen Spiel.

## The player's menu

resume = Dein Spiel fortsetzen
resume-earlier = Oder zu einem früheren Spiel zurückkehren:
loading = Wird geladen …
menu = Menü
menu-undo = Zurück
menu-saves = Spielstände
menu-mute = Stumm
menu-restart = Neustart
menu-close = Schließen
menu-cancel = Abbrechen
menu-ok = OK
menu-slot = Platz { $number }
menu-empty = Leer
menu-save = Speichern
menu-load = Laden
menu-saved = Gespeichert.
menu-save-file = In eine Datei speichern
menu-load-file = Aus einer Datei laden
menu-ask-restart = Das Spiel von vorn beginnen?
menu-ask-replace = Den Spielstand auf diesem Platz ersetzen?

## Directions

compass-north = N
compass-northeast = NO
compass-east = O
compass-southeast = SO
compass-south = S
compass-southwest = SW
compass-west = W
compass-northwest = NW
compass-up = Auf
compass-down = Ab
compass-in = Rein
compass-out = Raus
name-north = Norden
name-northeast = Nordosten
name-east = Osten
name-southeast = Südosten
name-south = Süden
name-southwest = Südwesten
name-west = Westen
name-northwest = Nordwesten
name-up = oben
name-down = unten
name-in = hinein
name-out = hinaus
way-north = nach Norden
way-northeast = nach Nordosten
way-east = nach Osten
way-southeast = nach Südosten
way-south = nach Süden
way-southwest = nach Südwesten
way-west = nach Westen
way-northwest = nach Nordwesten
way-up = nach oben
way-down = nach unten
way-in = hinein
way-out = hinaus

## Block maps

map-label = Die Karte, mit einer Nadel auf diesem Feld. Norden liegt rechts oben.
map-here = Spalte { $column }, Reihe { $row }: { $block }.
map-hidden = Höhere Blöcke verdecken dieses Feld im Bild.
map-level = { $way }: { $block }.
map-step-up = { $way }: { $block }, eine Stufe höher.
map-step-down = { $way }: { $block }, eine Stufe tiefer.
map-high-above = { $way }: { $block }, hoch oben.
map-far-below = { $way }: { $block }, tief unten.
block-none = nichts
block-dirt = Erde
block-grass = Gras
block-stone = Stein
block-water = Wasser
ground-dirt = Nackte Erde.
ground-grass = Gras.
ground-stone = Nackter Stein.
ground-water = Wasser.

## Articles

articles-definite = der, die, das
articles-indefinite = ein, eine
articles-mass = etwas
articles-masculine = der, ein
articles-feminine = die, eine
articles-neuter = das, ein
articles-plural = { "" }
articles-before-vowel = { "" }
articles-before-consonant = { "" }
vowels = { "" }
not-vowels = { "" }
cases = accusative, dative

## Forms of a noun

noun-the =
    { $class ->
        [player] du
        [proper] { $name }
        [plural] die { INFLECT($name, ending: "en") }
        [feminine] die { INFLECT($name, ending: "e") }
        [neuter] das { INFLECT($name, ending: "e") }
       *[masculine] der { INFLECT($name, ending: "e") }
    }
noun-listed =
    { $article ->
        [none] { $name-accusative }
        [own] { $written }
        [definite] { noun-accusative }
        [mass] { $class ->
                [plural] { INFLECT($name-accusative, ending: "e") }
                [feminine] etwas { INFLECT($name-accusative, ending: "e") }
                [neuter] etwas { INFLECT($name-accusative, ending: "es") }
               *[masculine] etwas { INFLECT($name-accusative, ending: "en") }
            }
       *[indefinite] { $class ->
                [plural] { INFLECT($name-accusative, ending: "e") }
                [feminine] eine { INFLECT($name-accusative, ending: "e") }
                [neuter] ein { INFLECT($name-accusative, ending: "es") }
               *[masculine] einen { INFLECT($name-accusative, ending: "en") }
            }
    }
noun-accusative =
    { $class ->
        [player] dich
        [proper] { $name-accusative }
        [plural] die { INFLECT($name-accusative, ending: "en") }
        [feminine] die { INFLECT($name-accusative, ending: "e") }
        [neuter] das { INFLECT($name-accusative, ending: "e") }
       *[masculine] den { INFLECT($name-accusative, ending: "en") }
    }
noun-dative =
    { $class ->
        [player] dir
        [proper] { $name-dative }
        [plural] den { INFLECT($name-dative, ending: "en", noun: "n") }
        [feminine] der { INFLECT($name-dative, ending: "en") }
       *[other] dem { INFLECT($name-dative, ending: "en") }
    }
noun-it =
    { $number ->
        [plural] sie
       *[singular] { $gender ->
                [feminine] sie
                [neuter] es
               *[masculine] er
            }
    }
noun-him =
    { $number ->
        [plural] sie
       *[singular] { $gender ->
                [feminine] sie
                [neuter] es
               *[masculine] ihn
            }
    }
noun-is =
    { $number ->
        [plural] sind
       *[singular] ist
    }
noun-lets =
    { $number ->
        [plural] lassen
       *[singular] lässt
    }
# The ending of a regular verb.
noun-t =
    { $number ->
        [plural] en
       *[singular] t
    }

## Rooms and their lists

list-seen = Du siehst
list-carried = Du hast
carrying-nothing = Du hast nichts bei dir.
darkness = Es ist zu dunkel, um etwas zu sehen.
door-closed = { $noun-the } { $noun-is } geschlossen.
door-locked = { $noun-the } { $noun-is } abgeschlossen.
actor-leaves = { $noun-the } geh{ $noun-t } fort.
actor-arrives = { $noun-the } komm{ $noun-t } herbei.
not-in-view = { $noun-the } { $noun-is } nicht zu sehen.
note-open = offen
note-closed = geschlossen
note-locked = abgeschlossen
note-lit = leuchtend
note-worn = angezogen
note-in = in { $second-dative }
note-on = auf { $second-dative }
note-worn-by = von { $second-dative } getragen
note-carried-by = bei { $second-dative }
note-part-of = an { $second-dative }

## Joining words

join-comma = { $first }, { $second }
join-and = { $first } und { $second }
join-or = { $first } oder { $second }
join-list = { $first } { $second }.

## Commands

command-go = { $way } gehen
command-look = sich umsehen
command-inventory = die Taschen durchsehen
command-wait = warten
command-examine = { $noun-accusative } untersuchen
command-read = { $noun-accusative } lesen
command-talk = mit { $noun-dative } sprechen
command-ask = { $noun-accusative } befragen
command-ask-about = { $noun-accusative } nach { $second-dative } fragen
command-take = { $noun-accusative } nehmen
command-take-from = { $noun-accusative } von { $second-dative } nehmen
command-wear = { $noun-accusative } anziehen
command-remove = { $noun-accusative } ausziehen
command-remove-from = { $noun-accusative } von { $second-dative } abnehmen
command-unlock = { $noun-accusative } aufschließen
command-unlock-with = { $noun-accusative } mit { $second-dative } aufschließen
command-open = { $noun-accusative } öffnen
command-open-with = { $noun-accusative } mit { $second-dative } öffnen
command-close = { $noun-accusative } schließen
command-lock = { $noun-accusative } abschließen
command-lock-with = { $noun-accusative } mit { $second-dative } abschließen
command-light = { $noun-accusative } anzünden
command-light-with = { $noun-accusative } mit { $second-dative } anzünden
command-extinguish = { $noun-accusative } löschen
command-fill = { $noun-accusative } mit { $second-dative } füllen
command-drink = { $noun-accusative } trinken
command-pour = { $noun-accusative } { $from } ausgießen
command-pour-on = { $noun-accusative } { $from } auf { $second-accusative } gießen
command-pour-into = { $noun-accusative } { $from } in { $second-accusative } gießen
command-use = { $noun-accusative } benutzen
command-use-with = { $noun-accusative } mit { $second-dative } benutzen
command-climb = { $noun-accusative } erklettern
command-put-in = { $noun-accusative } in { $second-accusative } legen
command-put-on = { $noun-accusative } auf { $second-accusative } legen
command-give = { $second-dative } { $noun-accusative } geben
command-drop = { $noun-accusative } ablegen
command-own = { $noun-accusative } { $verb }
command-own-joined =
    { $noun-accusative } { $joiner } { $plain-joiner ->
        [an] { $second-accusative }
        [auf] { $second-accusative }
        [durch] { $second-accusative }
        [fur] { $second-accusative }
        [gegen] { $second-accusative }
        [in] { $second-accusative }
        [uber] { $second-accusative }
        [um] { $second-accusative }
        [unter] { $second-accusative }
       *[other] { $second-dative }
    } { $verb }
from-vessel = aus { $second-dative }
button-talk = ansprechen

## What comes of a command

failed =
    { $noun-kind ->
        [player] Das geht nicht.
       *[other] { $command }? Das geht nicht: { CAPITAL($reason) }.
    }
refused = { $command }? Lieber nicht: { CAPITAL($reason) }.
done-nothing = { $command }? Das bewirkt nichts.
done-wait = Die Zeit vergeht.
done-examine = An { $noun-dative } fällt dir nichts Besonderes auf.
done-read = Auf { $noun-dative } steht nichts.
done-talk = Du bekommst keine Antwort.
done-ask = Darüber erfährst du nichts.
done-take = Du nimmst { $noun-accusative }.
done-wear = Du ziehst { $noun-accusative } an.
done-remove = Du ziehst { $noun-accusative } aus.
done-unlock = Du schließt { $noun-accusative } auf.
done-open = Du öffnest { $noun-accusative }.
done-close = Du schließt { $noun-accusative }.
done-lock = Du schließt { $noun-accusative } ab.
done-light = Du zündest { $noun-accusative } an.
done-extinguish = Du löschst { $noun-accusative }.
done-fill = Du füllst { $noun-accusative } mit { $second-dative }.
done-drink = Du trinkst ein wenig von { $noun-dative }.
done-pour = Du gießt { $noun-accusative } aus.
done-pour-on = Du gießt { $noun-accusative } auf { $second-accusative }.
done-pour-into = Du gießt { $noun-accusative } in { $second-accusative }.
done-put-in = Du legst { $noun-accusative } in { $second-accusative }.
done-put-on = Du legst { $noun-accusative } auf { $second-accusative }.
done-give = Du gibst { $second-dative } { $noun-accusative }.
done-drop = Du legst { $noun-accusative } ab.

## Why a command fails

reason-no-way = dorthin führt kein Weg
reason-too-dark = es ist zu dunkel
reason-out-of-reach = { $noun-it } { $noun-is } außer Reichweite
reason-second-out-of-reach = { $second-the } { $second-is } außer Reichweite
reason-not-held = du hast { $noun-him } nicht in der Hand
reason-second-not-held = du hast { $second-accusative } nicht in der Hand
reason-already-held = du hast { $noun-him } schon
reason-held-by-another = jemand anderes hat { $noun-him }
reason-not-there = { $noun-it } { $noun-is } nicht dort
reason-fixed = { $noun-it } { $noun-lets } sich nicht bewegen
reason-not-portable = { $noun-it } { $noun-lets } sich nicht tragen
reason-needs-vessel = dafür brauchst du ein Gefäß
reason-no-place-here = das ist kein Ort dafür
reason-no-place-there = dort ist kein guter Platz dafür
reason-inside-itself = nichts passt in sich selbst
reason-nothing-goes-in = in { $second-accusative } passt nichts hinein
reason-nothing-stays-on = auf { $second-dative } hält nichts
reason-not-alive = { $second-the } leb{ $second-t } nicht
reason-unwanted = { $second-the } lehn{ $second-t } ab
reason-already-worn = du trägst { $noun-him } schon
reason-not-worn = du trägst { $noun-him } nicht
reason-not-wearable = { $noun-it } { $noun-lets } sich nicht anziehen
reason-not-removable = { $noun-it } { $noun-lets } sich nicht ausziehen
reason-open = { $noun-it } { $noun-is } offen
reason-already-open = { $noun-it } { $noun-is } schon offen
reason-does-not-open = { $noun-it } { $noun-lets } sich nicht öffnen
reason-closed = { $noun-it } { $noun-is } geschlossen
reason-second-closed = { $second-the } { $second-is } geschlossen
reason-vessel-closed = das Gefäß ist geschlossen
reason-already-closed = { $noun-it } { $noun-is } schon geschlossen
reason-does-not-close = { $noun-it } { $noun-lets } sich nicht schließen
reason-locked = { $noun-it } { $noun-is } abgeschlossen
reason-already-locked = { $noun-it } { $noun-is } schon abgeschlossen
reason-not-locked = { $noun-it } { $noun-is } nicht abgeschlossen
reason-no-lock = es gibt kein Schloss
reason-no-key = du hast keinen passenden Schlüssel
reason-wrong-key = { $second-the } pass{ $second-t } nicht
reason-already-lit = { $noun-it } { $noun-is } schon an
reason-not-lit = { $noun-it } { $noun-is } schon aus
reason-no-light = { $noun-it } mach{ $noun-t } kein Licht
reason-shines-on = { $noun-it } schein{ $noun-t } einfach weiter
reason-not-a-drink = das ist kein Getränk
reason-full = { $noun-it } { $noun-is } voll
reason-second-full = { $second-the } { $second-is } voll
reason-wrong-vessel = { $noun-it } { $noun-is } dafür nicht geeignet
reason-not-enough = hier gibt es nicht genug davon
reason-nothing-to-pour = da gibt es nichts zu gießen
reason-carrying-none = du hast nichts davon dabei
reason-already-there = { $noun-it } { $noun-is } schon dort

## Replies in the terminal

play-exits = Ausgänge: { $options }.
play-over = Das Spiel ist zu Ende. Tippe rückgängig, neustart, laden oder ende.
play-dead-end = Von hier geht es nicht weiter, obwohl das Spiel nicht zu Ende ist. Tippe rückgängig, neustart, laden oder ende.
play-help = Um einem Link zu folgen, tippe seine Nummer oder einige seiner Wörter. Richtungen lassen sich abkürzen: n, sw, h. Verbinde Befehle mit „dann“.
play-help-orders = Das Spiel selbst versteht schau, auswahl, nochmal, rückgängig, neustart, speichern NAME, laden NAME und ende.
play-help-verbs = Sage in einem Raum, was zu tun ist, etwa „leg den Schlüssel in die Kiste“. Die Verben sind: { $options }. u steht für untersuche, und i zeigt, was du hast.
play-empty = Tippe einen Befehl, oder hilfe.
play-too-long = Eine Zeile darf höchstens { $number } Zeichen haben.
play-unreadable = Diese Zeile war kein UTF-8 und wurde übergangen. Stelle das Terminal auf UTF-8.
play-no-such-link = Es gibt keinen Link { $number }.
play-no-such-way = In diese Richtung führt kein Link.
play-no-such-words = Kein Link enthält alle diese Wörter.
play-no-such-item = Nichts hier heißt „{ $words }“.
play-no-verb = Beginne mit einem Verb, etwa „untersuche“.
play-no-room = Dies ist kein Raum, und es gibt keine Gegenstände.
play-unknown-word = Das Wort „{ $word }“ kenne ich hier nicht.
play-mistyped-word = Das Wort „{ $word }“ kenne ich hier nicht. Meintest du „{ $words }“?
play-partly-understood = Ich habe nur „{ $words }“ verstanden.
play-which-link = Was meinst du: { $options }? Tippe die Nummer.
play-which-item = Was ist gemeint: { $options }?
play-which-way = In welche Richtung?
play-where = Wohin?
play-what = „{ $words }“ was?
play-nothing-fits = Hier gibt es nichts, womit das ginge.
play-held-back = Kein Link tut das hier, also bleibt das Spiel, wie es war.
play-nothing-to-repeat = Es gibt nichts zu wiederholen.
play-nothing-to-undo = Es gibt nichts zurückzunehmen.
play-undone = Zurückgenommen.
play-saved = In { $file } gespeichert.
play-lost-choice = Das Spiel hat sich seit dem Speichern geändert, und deine Entscheidung „{ $words }“ ist nicht mehr möglich. Du bist wieder an der Stelle davor.

## What players type: verbs

words-go = geh, gehe, gehen, geh nach, gehe nach, gehen nach, geh durch, gehe durch, lauf, laufe, betritt, betrete
words-look = schau, schaue, l, schau dich um, sieh dich um, umsehen, umsehen sich, lage
words-inventory = inventar, i, inv, durchsehen die Taschen
words-wait = warte, warten, z
words-examine = untersuche, untersuch, untersuchen, u, x, betrachte, betrachten, schau an, sieh an, schau in, durchsuche
words-read = lies, lese, lesen
words-talk = sprich mit, rede mit, sprechen mit, reden mit, sprich an, ansprechen, grüße
words-ask = frag, frage, fragen, befrage, befragen
words-take = nimm, nehme, nehmen, heb auf, hebe auf, aufheben, hol, hole
words-wear = zieh an, ziehe an, anziehen, trag, trage, setz auf
words-remove = zieh aus, ziehe aus, ausziehen, setz ab, nimm ab, abnehmen
words-unlock = schließ auf, schließe auf, aufschließen
words-open = öffne, öffnen, mach auf, mache auf
words-close = schließe, schließ, schließen, mach zu, mache zu
words-lock = schließ ab, schließe ab, abschließen, verschließe
words-light = zünde an, zünd an, anzünden, entzünde, mach an, schalte an, schalte ein, einschalten
words-extinguish = lösche, lösch, löschen, mach aus, schalte aus, ausschalten
words-fill = fülle, füll, füllen
words-drink = trinke, trink, trinken, trink aus, trinke aus
words-pour = gieße, gieß, gießen, gieß aus, gieße aus, ausgießen, leere
words-use = benutze, benutz, benutzen, verwende
words-climb = erklettere, erklettern, klettere auf, kletter auf, steig auf
words-put = leg, lege, legen, stell, stelle, stellen, steck, stecke, stecken, tu
words-give = gib, gebe, geben, reiche
words-drop = leg ab, lege ab, ablegen, lass fallen, leg hin
joiners-ask = nach, über
joiners-take = aus, von, vom
joiners-remove = von, vom, aus
joiners-unlock = mit
joiners-open = mit
joiners-lock = mit
joiners-light = mit
joiners-fill = mit, aus, an, am
joiners-pour = auf, über, in, ins
joiners-use = mit, an, auf
joiners-put = in, ins, auf, an, ans
joiners-give = an

## What players type: directions and orders to the game

words-north = Norden, n, Nord
words-northeast = Nordosten, no, Nordost
words-east = Osten, o, Ost
words-southeast = Südosten, so, Südost
words-south = Süden, s, Süd
words-southwest = Südwesten, sw, Südwest
words-west = Westen, w, West
words-northwest = Nordwesten, nw, Nordwest
words-up = oben, h, hoch, auf, hinauf, rauf
words-down = unten, r, runter, ab, hinab, hinunter
words-in = hinein, rein, herein
words-out = hinaus, raus, heraus
words-again = nochmal, g
words-undo = rückgängig
words-restart = neustart
words-quit = ende, beenden, q
words-help = hilfe
words-links = auswahl
words-save = speichern
words-restore = laden

## What players type: small words

words-article = der, die, das, den, dem, ein, eine, einen, einem, einer, mein, meine, meinen, meinem, meiner, etwas
words-before-noun = { "" }
words-particle = auf, ab, hin, zurück
words-preposition = mit, in, ins, auf, an, am, aus, von, vom, nach, über, unter, zu
words-and = und, dann
words-all = alles, alle
words-except = außer, bis auf
words-me = mich, mir, dich, dir
words-it = es
words-him = ihn, ihm
words-her = sie, ihr
words-them = sie, ihnen
words-one = { "" }
words-ordinal = erste, zweite, dritte
words-floor = Boden
words-on = auf
words-at = an, ans
words-from = aus
plural-endings = n, en, e, er, s
case-endings = e, em, en, er, es, n
verb-may-follow = yes
