### The Spanish catalogue, written by a language model. `en.ftl` explains the keys and their slots.

## Pages

untitled = El comienzo
begin = ¡Que empiece la aventura!
continue = Continuar
restart = Volver a empezar
won = Has ganado
lost = Fin
notice-fault = Esta parte del juego contiene un error. Prueba otra cosa y avisa al autor.
notice-damaged = Esta dirección no lleva a ningún lugar del juego. Puede que se haya cortado al copiarla.
notice-outdated = El juego ha cambiado desde que se guardó esta dirección, y ese lugar ya no existe.
notice-offline = No se ha podido cargar esta parte del juego. Comprueba la conexión y recarga la página.
notice-no-script = Este juego necesita JavaScript. Actívalo para esta página y recárgala.
notice-changed = El juego ha cambiado desde que se guardó esta partida, así que puede que no todo esté como lo dejaste.
notice-rewound = El juego ha cambiado desde que se guardó esta partida, y una de tus elecciones ya no existe. Has vuelto al último punto que sigue siendo válido.
notice-storage = Este navegador no conservará tu partida, porque su almacenamiento está lleno o desactivado.
notice-not-a-save = Ese archivo no es una partida guardada.
notice-other-game = Ese archivo es de otro juego.

## The player's menu

resume = Continuar tu partida
resume-earlier = O volver a una partida anterior:
loading = Cargando…
menu = Menú
menu-undo = Deshacer
menu-saves = Partidas
menu-mute = Silencio
menu-restart = Reiniciar
menu-close = Cerrar
menu-cancel = Cancelar
menu-ok = Aceptar
menu-slot = Ranura { $number }
menu-empty = Vacía
menu-save = Guardar
menu-load = Cargar
menu-saved = Partida guardada.
menu-save-file = Guardar en un archivo
menu-load-file = Cargar un archivo
menu-ask-restart = ¿Empezar el juego desde el principio?
menu-ask-replace = ¿Sustituir la partida guardada en esta ranura?

## Directions

compass-north = N
compass-northeast = NE
compass-east = E
compass-southeast = SE
compass-south = S
compass-southwest = SO
compass-west = O
compass-northwest = NO
compass-up = Subir
compass-down = Bajar
compass-in = Entrar
compass-out = Salir
name-north = norte
name-northeast = noreste
name-east = este
name-southeast = sureste
name-south = sur
name-southwest = suroeste
name-west = oeste
name-northwest = noroeste
name-up = arriba
name-down = abajo
name-in = dentro
name-out = fuera
way-north = al norte
way-northeast = al noreste
way-east = al este
way-southeast = al sureste
way-south = al sur
way-southwest = al suroeste
way-west = al oeste
way-northwest = al noroeste
way-up = arriba
way-down = abajo
way-in = adentro
way-out = afuera

## Block maps

map-label = El mapa, con una chincheta en esta casilla. El norte queda arriba a la derecha.
map-here = Columna { $column }, fila { $row }: { $block }.
map-hidden = Unos bloques más altos ocultan esta casilla en la imagen.
map-level = { $way }: { $block }.
map-step-up = { $way }: { $block }, un escalón más arriba.
map-step-down = { $way }: { $block }, un escalón más abajo.
map-high-above = { $way }: { $block }, mucho más arriba.
map-far-below = { $way }: { $block }, mucho más abajo.
block-none = nada
block-dirt = tierra
block-grass = hierba
block-stone = piedra
block-water = agua
ground-dirt = Tierra desnuda.
ground-grass = Hierba.
ground-stone = Piedra desnuda.
ground-water = Agua.

## Articles

articles-definite = el, la, los, las
articles-indefinite = un, una, unos, unas
articles-mass = algo de
articles-masculine = el, un, los, unos
articles-feminine = la, una, las, unas
articles-neuter = { "" }
articles-plural = los, las, unos, unas
articles-before-vowel = { "" }
articles-before-consonant = { "" }
vowels = { "" }
not-vowels = { "" }
cases = { "" }

## Forms of a noun

noun-the =
    { $class ->
        [player] ti
        [proper] { $name }
        [plural] { $gender ->
                [feminine] las { $name }
               *[masculine] los { $name }
            }
        [feminine] la { $name }
       *[masculine] el { $name }
    }
noun-listed =
    { $article ->
        [none] { $name }
        [own] { $written }
        [definite] { noun-the }
       *[other] { $class ->
                [plural] { $gender ->
                        [feminine] unas { $name }
                       *[masculine] unos { $name }
                    }
               *[other] { $article ->
                        [mass] algo de { $name }
                       *[indefinite] { $class ->
                                [feminine] una { $name }
                               *[masculine] un { $name }
                            }
                    }
            }
    }
noun-to =
    { $class ->
        [masculine] al { $name }
       *[other] a { noun-the }
    }
noun-of =
    { $class ->
        [masculine] del { $name }
       *[other] de { noun-the }
    }
noun-with =
    { $class ->
        [player] contigo
       *[other] con { noun-the }
    }
# A person takes «a» as an object.
noun-object =
    { $kind ->
        [actor] { noun-to }
        [player] { noun-to }
       *[other] { noun-the }
    }
noun-bare = { $name }
# The ending of an adjective.
noun-o =
    { $number ->
        [plural] { $gender ->
                [feminine] as
               *[masculine] os
            }
       *[singular] { $gender ->
                [feminine] a
               *[masculine] o
            }
    }
# The ending of a verb.
noun-n =
    { $number ->
        [plural] n
       *[singular] { "" }
    }

## Rooms and their lists

list-seen = Ves
list-carried = Llevas
carrying-nothing = No llevas nada.
darkness = Está demasiado oscuro para ver.
door-closed = { $noun-the } está{ $noun-n } cerrad{ $noun-o }.
door-locked = { $noun-the } está{ $noun-n } cerrad{ $noun-o } con llave.
actor-leaves = { $noun-the } se va{ $noun-n }.
actor-arrives = Llega{ $noun-n } { $noun-the }.
not-in-view = { $noun-the } no está{ $noun-n } a la vista.
note-open = abiert{ $noun-o }
note-closed = cerrad{ $noun-o }
note-locked = cerrad{ $noun-o } con llave
note-lit = encendid{ $noun-o }
note-worn = puest{ $noun-o }
note-in = en { $second-the }
note-on = sobre { $second-the }
note-worn-by = llevad{ $noun-o } por { $second-the }
note-carried-by = en poder { $second-of }
note-part-of = parte { $second-of }

## Joining words

join-comma = { $first }, { $second }
join-and = { $first } y { $second }
join-or = { $first } o { $second }
join-list = { $first } { $second }.

## Commands

command-go = ir { $way }
command-look = mirar alrededor
command-inventory = hacer inventario
command-wait = esperar
command-examine = examinar { $noun-object }
command-read = leer { $noun-object }
command-talk = hablar { $noun-with }
command-ask = preguntar { $noun-to }
command-ask-about = preguntar { $noun-to } por { $second-the }
command-take = coger { $noun-object }
command-take-from = sacar { $noun-object } { $second-of }
command-wear = ponerse { $noun-object }
command-remove = quitarse { $noun-object }
command-remove-from = quitar { $noun-object } { $second-of }
command-unlock = abrir { $noun-object } con llave
command-unlock-with = abrir { $noun-object } { $second-with }
command-open = abrir { $noun-object }
command-open-with = abrir { $noun-object } { $second-with }
command-close = cerrar { $noun-object }
command-lock = cerrar { $noun-object } con llave
command-lock-with = cerrar { $noun-object } { $second-with }
command-light = encender { $noun-object }
command-light-with = encender { $noun-object } { $second-with }
command-extinguish = apagar { $noun-object }
command-fill = llenar { $noun-object } de { $second-bare }
command-drink = beber { $noun-object }
command-pour = derramar { $noun-object } { $from }
command-pour-on = verter { $noun-object } { $from } sobre { $second-the }
command-pour-into = verter { $noun-object } { $from } en { $second-the }
command-use = usar { $noun-object }
command-use-with = usar { $noun-object } { $second-with }
command-climb = escalar { $noun-object }
command-put-in = meter { $noun-object } en { $second-the }
command-put-on = poner { $noun-object } en { $second-the }
command-give = dar { $noun-object } { $second-to }
command-drop = dejar { $noun-object }
command-own = { $verb } { $noun-object }
command-own-joined =
    { $verb } { $noun-object } { $plain-joiner ->
        [a] { $second-to }
        [de] { $second-of }
       *[other] { $joiner } { $second-the }
    }
from-vessel = { $second-of }
button-talk = hablar

## What comes of a command

failed =
    { $noun-kind ->
        [player] No puedes hacer eso.
       *[other] No es posible { $command }: { $reason }.
    }
refused = Es mejor no { $command }: { $reason }.
done-nothing = De nada sirve { $command }.
done-wait = Pasa el tiempo.
done-examine = No ves nada especial en { $noun-the }.
done-read = No hay nada que leer en { $noun-the }.
done-talk = No obtienes respuesta.
done-ask = No averiguas nada sobre eso.
done-take = Coges { $noun-object }.
done-wear = Te pones { $noun-object }.
done-remove = Te quitas { $noun-object }.
done-unlock = Abres la cerradura { $noun-of }.
done-open = Abres { $noun-object }.
done-close = Cierras { $noun-object }.
done-lock = Cierras { $noun-object } con llave.
done-light = Enciendes { $noun-object }.
done-extinguish = Apagas { $noun-object }.
done-fill = Llenas { $noun-object } de { $second-bare }.
done-drink = Bebes un poco de { $noun-bare }.
done-pour = Derramas { $noun-object }.
done-pour-on = Viertes { $noun-object } sobre { $second-the }.
done-pour-into = Viertes { $noun-object } en { $second-the }.
done-put-in = Metes { $noun-object } en { $second-the }.
done-put-on = Pones { $noun-object } en { $second-the }.
done-give = Das { $noun-object } { $second-to }.
done-drop = Dejas { $noun-object }.

## Why a command fails

reason-no-way = no hay camino
reason-too-dark = está demasiado oscuro
reason-out-of-reach = está{ $noun-n } fuera de tu alcance
reason-second-out-of-reach = { $second-the } está{ $second-n } fuera de tu alcance
reason-not-held = no l{ $noun-o } tienes en la mano
reason-second-not-held = no tienes { $second-the } en la mano
reason-already-held = ya l{ $noun-o } tienes
reason-held-by-another = l{ $noun-o } tiene otra persona
reason-not-there = no está{ $noun-n } ahí
reason-fixed = no se mueve{ $noun-n }
reason-not-portable = no se deja{ $noun-n } llevar
reason-needs-vessel = hace falta un recipiente
reason-no-place-here = este no es el lugar adecuado
reason-no-place-there = ese no es el lugar adecuado
reason-inside-itself = nada cabe dentro de sí mismo
reason-nothing-goes-in = no cabe nada en { $second-the }
reason-nothing-stays-on = nada se sostiene sobre { $second-the }
reason-not-alive = { $second-the } no tiene{ $second-n } vida
reason-unwanted = { $second-the } no l{ $noun-o } quiere{ $second-n }
reason-already-worn = ya l{ $noun-o } llevas puest{ $noun-o }
reason-not-worn = no l{ $noun-o } llevas puest{ $noun-o }
reason-not-wearable = no es ropa
reason-not-removable = no sale{ $noun-n }
reason-open = está{ $noun-n } abiert{ $noun-o }
reason-already-open = ya está{ $noun-n } abiert{ $noun-o }
reason-does-not-open = no se abre{ $noun-n }
reason-closed = está{ $noun-n } cerrad{ $noun-o }
reason-second-closed = { $second-the } está{ $second-n } cerrad{ $second-o }
reason-vessel-closed = el recipiente está cerrado
reason-already-closed = ya está{ $noun-n } cerrad{ $noun-o }
reason-does-not-close = no se cierra{ $noun-n }
reason-locked = está{ $noun-n } cerrad{ $noun-o } con llave
reason-already-locked = ya está{ $noun-n } cerrad{ $noun-o } con llave
reason-not-locked = no está{ $noun-n } cerrad{ $noun-o } con llave
reason-no-lock = no tiene{ $noun-n } cerradura
reason-no-key = no llevas ninguna llave que sirva
reason-wrong-key = { $second-the } no encaja{ $second-n }
reason-already-lit = ya está{ $noun-n } encendid{ $noun-o }
reason-not-lit = no está{ $noun-n } encendid{ $noun-o }
reason-no-light = no da{ $noun-n } luz
reason-shines-on = sigue{ $noun-n } brillando
reason-not-a-drink = eso no se bebe
reason-full = está{ $noun-n } llen{ $noun-o }
reason-second-full = { $second-the } está{ $second-n } llen{ $second-o }
reason-wrong-vessel = no sirve{ $noun-n } para eso
reason-not-enough = aquí no hay suficiente
reason-nothing-to-pour = no hay nada que verter
reason-carrying-none = no llevas nada de eso
reason-already-there = ya está{ $noun-n } ahí

## Replies in the terminal

play-exits = Salidas: { $options }.
play-over = La partida ha terminado. Escribe deshacer, reiniciar, cargar o terminar.
play-dead-end = Desde aquí no hay salida, aunque la partida no ha terminado. Escribe deshacer, reiniciar, cargar o terminar.
play-help = Para seguir un enlace, escribe su número o algunas de sus palabras. Las direcciones se abrevian: n, so, e. Une las órdenes con «luego».
play-help-orders = El propio juego entiende mirar, enlaces, repetir, deshacer, reiniciar, guardar NOMBRE, cargar NOMBRE y terminar.
play-help-verbs = En un lugar, di qué hacer, como «mete la llave en la caja». Los verbos son: { $options }. x abrevia examinar, e i muestra lo que llevas.
play-empty = Escribe una orden, o ayuda.
play-too-long = Una línea admite como mucho { $number } caracteres.
play-unreadable = Esa línea no era UTF-8 y se ha omitido. Configura el terminal en UTF-8.
play-no-such-link = No hay ningún enlace { $number }.
play-no-such-way = Ningún enlace lleva hacia allí.
play-no-such-words = Ningún enlace contiene todas esas palabras.
play-no-such-item = Aquí nada se llama «{ $words }».
play-no-verb = Empieza por un verbo, como «examinar».
play-no-room = Esto no es un lugar, y no hay objetos.
play-unknown-word = Aquí no conozco la palabra «{ $word }».
play-mistyped-word = Aquí no conozco la palabra «{ $word }». ¿Querías decir «{ $words }»?
play-partly-understood = Solo he entendido «{ $words }».
play-which-link = ¿A qué te refieres: { $options }? Escribe su número.
play-which-item = ¿A qué te refieres: { $options }?
play-which-way = ¿En qué dirección?
play-where = ¿Dónde?
play-what = «{ $words }» ¿qué?
play-nothing-fits = Aquí no hay nada con lo que hacer eso.
play-held-back = Ningún enlace hace eso aquí, así que el juego queda como estaba.
play-nothing-to-repeat = No hay nada que repetir.
play-nothing-to-undo = No hay nada que deshacer.
play-undone = Deshecho.
play-saved = Partida guardada en { $file }.
play-lost-choice = El juego ha cambiado desde que se guardó esta partida, y tu elección «{ $words }» ya no es posible. Has vuelto al punto anterior a ella.

## What players type: verbs

words-go = ir, ve, ir a, ve a, ir al, ve al, ir hacia, ve hacia, andar, anda, cruzar, cruza, entrar en, entra en
words-look = mirar, mira, m, l, mirar alrededor
words-inventory = inventario, i, inv, hacer inventario
words-wait = esperar, espera, z
words-examine = examinar, examina, x, ex, mirar, mira, mirar en, mira en, registrar, registra
words-read = leer, lee
words-talk = hablar con, habla con, hablar, habla, saludar, saluda
words-ask = preguntar, pregunta
words-take = coger, coge, tomar, toma, recoger, recoge, agarrar, agarra, sacar, saca
words-wear = ponerse, ponte, vestir, viste
words-remove = quitarse, quítate, quitar, quita
words-unlock = desbloquear, desbloquea, abrir con llave, abre con llave
words-open = abrir, abre
words-close = cerrar, cierra
words-lock = bloquear, bloquea, cerrar con llave, cierra con llave
words-light = encender, enciende, prender, prende
words-extinguish = apagar, apaga
words-fill = llenar, llena
words-drink = beber, bebe
words-pour = verter, vierte, derramar, derrama, vaciar, vacía
words-use = usar, usa, utilizar, utiliza
words-climb = escalar, escala, trepar, trepa
words-put = poner, pon, meter, mete, colocar, coloca, dejar, deja
words-give = dar, da, ofrecer, ofrece
words-drop = dejar, deja, soltar, suelta
joiners-ask = por, sobre, acerca de, acerca del
joiners-take = de, del
joiners-remove = de, del
joiners-unlock = con
joiners-open = con
joiners-lock = con
joiners-light = con
joiners-fill = de, con, en
joiners-pour = sobre, en
joiners-use = con, en, sobre
joiners-put = en, dentro de, dentro del, sobre, encima de, encima del, al
joiners-give = a, al

## What players type: directions and orders to the game

words-north = norte, n
words-northeast = noreste, ne
words-east = este, e
words-southeast = sureste, se
words-south = sur, s
words-southwest = suroeste, so
words-west = oeste, o
words-northwest = noroeste, no
words-up = arriba, subir, sube
words-down = abajo, bajar, baja
words-in = dentro, adentro, entrar, entra
words-out = fuera, afuera, salir, sal
words-again = repetir, repite, g
words-undo = deshacer
words-restart = reiniciar
words-quit = terminar, fin, q
words-help = ayuda
words-links = enlaces
words-save = guardar
words-restore = cargar

## What players type: small words

words-article = el, la, los, las, un, una, unos, unas, mi, mis, tu, tus
words-before-noun = a, al
words-particle = { "" }
words-preposition = con, en, sobre, bajo, a, al, hacia, por
words-and = y, luego
words-all = todo, todos, todas
words-except = excepto, menos, salvo
words-me = mí, me, ti
words-it = eso, esto
words-him = lo
words-her = ella
words-them = ellos, ellas
words-one = { "" }
words-ordinal = primero, segundo, tercero
words-floor = suelo
words-on = sobre, encima
words-at = en, al
words-from = de, del
plural-endings = s, es, ces/z
case-endings = { "" }
verb-may-follow = no
