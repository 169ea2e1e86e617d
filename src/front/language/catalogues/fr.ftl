### The French catalogue, written by a language model. `en.ftl` explains the keys and their slots.

## Pages

untitled = Le commencement
begin = Que l’aventure commence !
continue = Continuer
restart = Recommencer
won = Vous avez gagné
lost = Fin
notice-fault = Cette partie du jeu contient une erreur. Essayez autre chose, et prévenez l’auteur.
notice-damaged = Cette adresse ne mène à aucun endroit du jeu. Elle a peut-être été tronquée lors de la copie.
notice-outdated = Le jeu a changé depuis que cette adresse a été enregistrée, et cet endroit n’existe plus.
notice-offline = Cette partie du jeu n’a pas pu être chargée. Vérifiez votre connexion, puis rechargez la page.
notice-no-script = Ce jeu a besoin de JavaScript. Activez-le pour cette page, puis rechargez-la.
notice-changed = Le jeu a changé depuis cet enregistrement : tout n’est peut-être plus comme vous l’aviez laissé.
notice-rewound = Le jeu a changé depuis cet enregistrement, et l’un de vos choix n’y figure plus. Vous reprenez au dernier point encore valable.
notice-storage = Ce navigateur ne gardera pas votre partie, car son stockage est plein ou désactivé.
notice-not-a-save = Ce fichier n’est pas une partie enregistrée.
notice-other-game = Ce fichier vient d’un autre jeu.

## The player's menu

resume = Reprendre votre partie
resume-earlier = Ou revenir à une partie précédente :
loading = Chargement…
menu = Menu
menu-undo = Retour
menu-saves = Parties
menu-mute = Muet
menu-restart = Recommencer
menu-close = Fermer
menu-cancel = Annuler
menu-ok = OK
menu-slot = Emplacement { $number }
menu-empty = Vide
menu-save = Enregistrer
menu-load = Charger
menu-saved = Partie enregistrée.
menu-save-file = Enregistrer dans un fichier
menu-load-file = Charger un fichier
menu-ask-restart = Recommencer le jeu depuis le début ?
menu-ask-replace = Remplacer la partie enregistrée à cet emplacement ?

## Directions

compass-north = N
compass-northeast = NE
compass-east = E
compass-southeast = SE
compass-south = S
compass-southwest = SO
compass-west = O
compass-northwest = NO
compass-up = Haut
compass-down = Bas
compass-in = Entrer
compass-out = Sortir
name-north = nord
name-northeast = nord-est
name-east = est
name-southeast = sud-est
name-south = sud
name-southwest = sud-ouest
name-west = ouest
name-northwest = nord-ouest
name-up = haut
name-down = bas
name-in = dedans
name-out = dehors
way-north = au nord
way-northeast = au nord-est
way-east = à l’est
way-southeast = au sud-est
way-south = au sud
way-southwest = au sud-ouest
way-west = à l’ouest
way-northwest = au nord-ouest
way-up = en haut
way-down = en bas
way-in = à l’intérieur
way-out = à l’extérieur

## Block maps

map-label = La carte, avec une épingle sur cette case. Le nord est en haut à droite.
map-here = Colonne { $column }, ligne { $row } : { $block }.
map-hidden = Des blocs plus hauts cachent cette case sur l’image.
map-level = { $way } : { $block }.
map-step-up = { $way } : { $block }, une marche plus haut.
map-step-down = { $way } : { $block }, une marche plus bas.
map-high-above = { $way } : { $block }, bien plus haut.
map-far-below = { $way } : { $block }, bien plus bas.
block-none = rien
block-dirt = terre
block-grass = herbe
block-stone = pierre
block-water = eau
ground-dirt = De la terre nue.
ground-grass = De l’herbe.
ground-stone = De la pierre nue.
ground-water = De l’eau.

## Articles

articles-definite = le, la, l’, les
articles-indefinite = un, une, des
articles-mass = de la, de l’, du
articles-masculine = le, un, du
articles-feminine = la, une, de la
articles-neuter = { "" }
articles-plural = les, des
articles-before-vowel = l’, de l’
articles-before-consonant = le, la, du, de la
vowels = a, e, i, o, u, h, æ, œ, yeu
not-vowels = hach, haie, haillon, hall, hamac, hameau, hamster, hanche, hangar, hareng, haricot, harnais, harp, hasard, haut, hauba, heaume, hennin, herisson, heron, heros, herse, hetre, hibou, hochet, homard, hotte, houe, houl, houss, houx, hublot, huche, huit, hutte, onz
cases = { "" }

## Forms of a noun

noun-the =
    { $class ->
        [player] vous-même
        [proper] { $name }
        [plural] les { $name }
       *[other] { $initial ->
                [vowel] l’{ $name }
               *[consonant] { $class ->
                        [feminine] la { $name }
                       *[masculine] le { $name }
                    }
            }
    }
noun-listed =
    { $article ->
        [none] { $name }
        [own] { $written }
        [definite] { noun-the }
        [mass] { $class ->
                [plural] des { $name }
               *[other] { noun-of }
            }
       *[indefinite] { $class ->
                [plural] des { $name }
                [feminine] une { $name }
               *[masculine] un { $name }
            }
    }
noun-to =
    { $class ->
        [plural] aux { $name }
        [masculine] { $initial ->
                [vowel] à l’{ $name }
               *[consonant] au { $name }
            }
       *[other] à { noun-the }
    }
noun-of =
    { $class ->
        [plural] des { $name }
        [proper] { $initial ->
                [vowel] d’{ $name }
               *[consonant] de { $name }
            }
        [masculine] { $initial ->
                [vowel] de l’{ $name }
               *[consonant] du { $name }
            }
       *[other] de { noun-the }
    }
# As in « un peu d’eau ».
noun-bare-of =
    { $initial ->
        [vowel] d’{ $name }
       *[consonant] de { $name }
    }
noun-it =
    { $number ->
        [plural] { $gender ->
                [feminine] elles
               *[masculine] ils
            }
       *[singular] { $gender ->
                [feminine] elle
               *[masculine] il
            }
    }
noun-is =
    { $number ->
        [plural] sont
       *[singular] est
    }
# The ending of an adjective.
noun-e =
    { $number ->
        [plural] { $gender ->
                [feminine] es
               *[masculine] s
            }
       *[singular] { $gender ->
                [feminine] e
               *[masculine] { "" }
            }
    }
# The ending of a verb in -er.
noun-nt =
    { $number ->
        [plural] nt
       *[singular] { "" }
    }

## Rooms and their lists

list-seen = Vous voyez
list-carried = Vous avez
carrying-nothing = Vous n’avez rien sur vous.
darkness = Il fait trop sombre pour y voir.
door-closed = { $noun-the } { $noun-is } fermé{ $noun-e }.
door-locked = { $noun-the } { $noun-is } fermé{ $noun-e } à clé.
actor-leaves = { $noun-the } s’éloigne{ $noun-nt }.
actor-arrives = { $noun-the } arrive{ $noun-nt }.
not-in-view = Vous ne voyez pas { $noun-the } ici.
note-open = ouvert{ $noun-e }
note-closed = fermé{ $noun-e }
note-locked = fermé{ $noun-e } à clé
note-lit = allumé{ $noun-e }
note-worn = porté{ $noun-e }
note-in = dans { $second-the }
note-on = sur { $second-the }
note-worn-by = porté{ $noun-e } par { $second-the }
note-carried-by = en possession { $second-of }
note-part-of = partie { $second-of }

## Joining words

join-comma = { $first }, { $second }
join-and = { $first } et { $second }
join-or = { $first } ou { $second }
join-list = { $first } { $second }.

## Commands

command-go = aller { $way }
command-look = regarder autour de soi
command-inventory = faire l’inventaire
command-wait = attendre
command-examine = examiner { $noun-the }
command-read = lire { $noun-the }
command-talk = parler { $noun-to }
command-ask = interroger { $noun-the }
command-ask-about = interroger { $noun-the } sur { $second-the }
command-take = prendre { $noun-the }
command-take-from = retirer { $noun-the } { $second-of }
command-wear = enfiler { $noun-the }
command-remove = enlever { $noun-the }
command-remove-from = enlever { $noun-the } { $second-of }
command-unlock = déverrouiller { $noun-the }
command-unlock-with = déverrouiller { $noun-the } avec { $second-the }
command-open = ouvrir { $noun-the }
command-open-with = ouvrir { $noun-the } avec { $second-the }
command-close = fermer { $noun-the }
command-lock = verrouiller { $noun-the }
command-lock-with = verrouiller { $noun-the } avec { $second-the }
command-light = allumer { $noun-the }
command-light-with = allumer { $noun-the } avec { $second-the }
command-extinguish = éteindre { $noun-the }
command-fill = remplir { $noun-the } { $second-bare-of }
command-drink = boire { $noun-the }
command-pour = vider { $noun-the } { $from }
command-pour-on = verser { $noun-the } { $from } sur { $second-the }
command-pour-into = verser { $noun-the } { $from } dans { $second-the }
command-use = utiliser { $noun-the }
command-use-with = utiliser { $noun-the } sur { $second-the }
command-climb = escalader { $noun-the }
command-put-in = mettre { $noun-the } dans { $second-the }
command-put-on = mettre { $noun-the } sur { $second-the }
command-give = donner { $noun-the } { $second-to }
command-drop = poser { $noun-the }
command-own = { $verb } { $noun-the }
command-own-joined =
    { $verb } { $noun-the } { $plain-joiner ->
        [a] { $second-to }
        [de] { $second-of }
       *[other] { $joiner } { $second-the }
    }
from-vessel = { $second-of }
button-talk = parler

## What comes of a command

failed =
    { $noun-kind ->
        [player] Vous ne pouvez pas faire cela.
       *[other] Vous ne pouvez pas { $command } : { $reason }.
    }
refused = Vous préférez ne pas { $command } : { $reason }.
done-nothing = Vous avez beau { $command }, rien ne se passe.
done-wait = Le temps passe.
done-examine = Vous ne remarquez rien de particulier sur { $noun-the }.
done-read = Il n’y a rien à lire sur { $noun-the }.
done-talk = Vous n’obtenez pas de réponse.
done-ask = Vous n’apprenez rien à ce sujet.
done-take = Vous prenez { $noun-the }.
done-wear = Vous enfilez { $noun-the }.
done-remove = Vous enlevez { $noun-the }.
done-unlock = Vous déverrouillez { $noun-the }.
done-open = Vous ouvrez { $noun-the }.
done-close = Vous fermez { $noun-the }.
done-lock = Vous verrouillez { $noun-the }.
done-light = Vous allumez { $noun-the }.
done-extinguish = Vous éteignez { $noun-the }.
done-fill = Vous remplissez { $noun-the } { $second-bare-of }.
done-drink = Vous buvez un peu { $noun-bare-of }.
done-pour = Vous videz { $noun-the }.
done-pour-on = Vous versez { $noun-the } sur { $second-the }.
done-pour-into = Vous versez { $noun-the } dans { $second-the }.
done-put-in = Vous mettez { $noun-the } dans { $second-the }.
done-put-on = Vous mettez { $noun-the } sur { $second-the }.
done-give = Vous donnez { $noun-the } { $second-to }.
done-drop = Vous posez { $noun-the }.

## Why a command fails

reason-no-way = il n’y a pas de passage
reason-too-dark = il fait trop sombre
reason-out-of-reach = { $noun-it } { $noun-is } hors de portée
reason-second-out-of-reach = { $second-the } { $second-is } hors de portée
reason-not-held = { $noun-it } ne se trouve{ $noun-nt } pas entre vos mains
reason-second-not-held = vous ne tenez pas { $second-the }
reason-already-held = { $noun-it } { $noun-is } déjà entre vos mains
reason-held-by-another = { $noun-it } { $noun-is } à quelqu’un d’autre
reason-not-there = { $noun-it } ne s’y trouve{ $noun-nt } pas
reason-fixed = { $noun-it } ne bouge{ $noun-nt } pas
reason-not-portable = { $noun-it } ne se laisse{ $noun-nt } pas porter
reason-needs-vessel = il vous faudrait un récipient
reason-no-place-here = ce n’est pas le bon endroit
reason-no-place-there = ce n’est pas un bon endroit
reason-inside-itself = rien ne peut se contenir soi-même
reason-nothing-goes-in = rien ne va dans { $second-the }
reason-nothing-stays-on = rien ne tient sur { $second-the }
reason-not-alive = { $second-the } reste{ $second-nt } sans vie
reason-unwanted = { $second-the } refuse{ $second-nt }
reason-already-worn = { $noun-it } { $noun-is } déjà sur vous
reason-not-worn = { $noun-it } ne se trouve{ $noun-nt } pas sur vous
reason-not-wearable = { $noun-it } ne se porte{ $noun-nt } pas
reason-not-removable = { $noun-it } ne s’enlève{ $noun-nt } pas
reason-open = { $noun-it } { $noun-is } ouvert{ $noun-e }
reason-already-open = { $noun-it } { $noun-is } déjà ouvert{ $noun-e }
reason-does-not-open = { $noun-it } ne s’ouvre{ $noun-nt } pas
reason-closed = { $noun-it } { $noun-is } fermé{ $noun-e }
reason-second-closed = { $second-the } { $second-is } fermé{ $second-e }
reason-vessel-closed = le récipient est fermé
reason-already-closed = { $noun-it } { $noun-is } déjà fermé{ $noun-e }
reason-does-not-close = { $noun-it } ne se ferme{ $noun-nt } pas
reason-locked = { $noun-it } { $noun-is } fermé{ $noun-e } à clé
reason-already-locked = { $noun-it } { $noun-is } déjà fermé{ $noun-e } à clé
reason-not-locked = la serrure est déjà ouverte
reason-no-lock = il n’y a pas de serrure
reason-no-key = vous n’avez pas la bonne clé
reason-wrong-key = { $second-the } n’entre{ $second-nt } pas dans la serrure
reason-already-lit = { $noun-it } { $noun-is } déjà allumé{ $noun-e }
reason-not-lit = { $noun-it } { $noun-is } déjà éteint{ $noun-e }
reason-no-light = { $noun-it } n’éclaire{ $noun-nt } pas
reason-shines-on = { $noun-it } brille{ $noun-nt } toujours
reason-not-a-drink = cela ne se boit pas
reason-full = { $noun-it } { $noun-is } plein{ $noun-e }
reason-second-full = { $second-the } { $second-is } plein{ $second-e }
reason-wrong-vessel = ce récipient ne convient pas
reason-not-enough = il n’y en a pas assez ici
reason-nothing-to-pour = il n’y a rien à verser
reason-carrying-none = vous n’en avez pas sur vous
reason-already-there = { $noun-it } s’y trouve{ $noun-nt } déjà

## Replies in the terminal

play-exits = Sorties : { $options }.
play-over = La partie est terminée. Tapez annuler, recommencer, charger ou quitter.
play-dead-end = Il n’y a plus d’issue, bien que la partie ne soit pas terminée. Tapez annuler, recommencer, charger ou quitter.
play-help = Pour suivre un lien, tapez son numéro ou quelques-uns de ses mots. Les directions s’abrègent : n, so, h. Enchaînez les commandes avec « puis ».
play-help-orders = Le jeu lui-même comprend regarder, liens, encore, annuler, recommencer, sauver NOM, charger NOM et quitter.
play-help-verbs = Dans un lieu, dites quoi faire, par exemple « mettre la clé dans la boîte ». Les verbes sont : { $options }. x abrège examiner, et i dresse votre inventaire.
play-empty = Tapez une commande, ou aide.
play-too-long = Une ligne compte au plus { $number } caractères.
play-unreadable = Cette ligne n’était pas en UTF-8 et a été ignorée. Réglez le terminal sur UTF-8.
play-no-such-link = Il n’y a pas de lien { $number }.
play-no-such-way = Aucun lien ne mène par là.
play-no-such-words = Aucun lien ne contient tous ces mots.
play-no-such-item = Rien ici ne s’appelle « { $words } ».
play-no-verb = Commencez par un verbe, comme « examiner ».
play-no-room = Ceci n’est pas un lieu, et aucun objet n’y figure.
play-unknown-word = Je ne connais pas le mot « { $word } » ici.
play-mistyped-word = Je ne connais pas le mot « { $word } » ici. Vouliez-vous dire « { $words } » ?
play-partly-understood = Je n’ai compris que « { $words } ».
play-which-link = Que voulez-vous dire : { $options } ? Tapez son numéro.
play-which-item = Que voulez-vous dire : { $options } ?
play-which-way = Dans quelle direction ?
play-where = Où ?
play-what = « { $words } » quoi ?
play-nothing-fits = Il n’y a rien ici qui s’y prête.
play-held-back = Aucun lien ne fait cela ici ; le jeu reste donc tel quel.
play-nothing-to-repeat = Il n’y a rien à répéter.
play-nothing-to-undo = Il n’y a rien à annuler.
play-undone = Annulé.
play-saved = Partie enregistrée dans { $file }.
play-lost-choice = Le jeu a changé depuis cet enregistrement, et votre choix « { $words } » n’est plus possible. Vous reprenez juste avant.

## What players type: verbs

words-go = aller, va, aller à, va à, aller au, va au, aller vers, va vers, marcher, marche, traverser, traverse, entrer dans, entre dans
words-look = regarder, regarde, r, l, regarder autour de soi
words-inventory = inventaire, i, inv, faire l’inventaire
words-wait = attendre, attends, z
words-examine = examiner, examine, x, regarder, regarde, regarder dans, regarde dans, fouiller, fouille
words-read = lire, lis
words-talk = parler à, parle à, parler au, parle au, parler aux, parle aux, parler avec, parle avec, parler, parle, saluer, salue
words-ask = interroger, interroge, questionner, questionne
words-take = prendre, prends, ramasser, ramasse, retirer, retire
words-wear = enfiler, enfile, porter, porte, revêtir, mettre, mets
words-remove = enlever, enlève, ôter, ôte
words-unlock = déverrouiller, déverrouille
words-open = ouvrir, ouvre
words-close = fermer, ferme, refermer, referme
words-lock = verrouiller, verrouille
words-light = allumer, allume
words-extinguish = éteindre, éteins, souffler, souffle
words-fill = remplir, remplis
words-drink = boire, bois
words-pour = verser, verse, vider, vide
words-use = utiliser, utilise
words-climb = escalader, escalade, grimper, grimpe, grimper sur, grimpe sur
words-put = mettre, mets, placer, place, poser, pose, insérer, insère
words-give = donner, donne, offrir, offre
words-drop = poser, pose, lâcher, lâche, laisser, laisse
joiners-ask = sur, à propos de, à propos du, à propos des, au sujet de, au sujet du, au sujet des
joiners-take = dans, sur, de, du, des, d’
joiners-remove = de, du, des
joiners-unlock = avec
joiners-open = avec
joiners-lock = avec
joiners-light = avec
joiners-fill = de, d’, avec, à, au, dans
joiners-pour = sur, dans
joiners-use = sur, avec, dans
joiners-put = dans, sur, à, au, aux, par
joiners-give = à, au, aux

## What players type: directions and orders to the game

words-north = nord, n
words-northeast = nord-est, ne
words-east = est, e
words-southeast = sud-est, se
words-south = sud, s
words-southwest = sud-ouest, so
words-west = ouest, o
words-northwest = nord-ouest, no
words-up = haut, h, en haut, monter, monte
words-down = bas, b, en bas, descendre, descends
words-in = dedans, intérieur, entrer, entre
words-out = dehors, extérieur, sortir, sors
words-again = encore, g
words-undo = annuler
words-restart = recommencer
words-quit = quitter, q
words-help = aide
words-links = liens
words-save = sauver, sauvegarder
words-restore = charger

## What players type: small words

words-article = le, la, les, l’, un, une, mon, ma, mes, votre, vos
words-before-noun = de, d’, du, des
words-particle = { "" }
words-preposition = avec, dans, sur, sous, à, au, aux, vers, par
words-and = et, puis
words-all = tout, tous, toutes
words-except = sauf, excepté
words-me = moi, moi-même, vous-même
words-it = ça, cela
words-him = lui
words-her = elle
words-them = eux, elles
words-one = { "" }
words-ordinal = premier, deuxième, troisième
words-floor = sol, terre
words-on = sur
words-at = à, au, aux
words-from = de, du
plural-endings = s, x, aux/al
case-endings = { "" }
verb-may-follow = no
