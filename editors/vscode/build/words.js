// The words that forms start with. A test compares them with the tables in src/front/levels.

/** @param {string} text */
function words(text) {
  return text.trim().split(/\s+/);
}

/** Declarations that have a name in second place. */
const NAMED_DECLARATIONS = words("number enum define snippet text item actor door substance topic verb");

/** Declarations that may have a list in second place. */
const UNNAMED_DECLARATIONS = words("status define-map assert assert-possible");

const OPERATORS = words("+ - * div mod min max abs = != < <= > >= not and or");

const CONTROL_FORMS = words("when cond else if let once until return refuse prevent instead after");

/** Forms that have a vertex in second place. */
const VERTEX_FORMS = words("go go/cut go/sel call copy-from visits");

/** Forms that have a property in second place, and a vertex in third. */
const PROPERTY_AND_VERTEX_FORMS = words("add/go rem/go");

const CORE_FORMS = words(`
  add rem say set inc dec nop music sound aside choice title class exits ask use assert assert-possible
  link show join in-turn cycle roll seed start clamp`);

const GENERATED_TEXT_FORMS = words("generate phrase seq one-of weighted maybe shuffle set-key if-key switch-key");

const WORLD_FORMS = words(`
  name adjectives article plural pronoun gender case description reads says known seems
  in on of part-of nowhere rests fixed wearable holds transparent open closed locked locked-by
  lightable lit glows source vessel full-of between route script dark blocked any-but
  carried worn here gone lies-in count-carried move close lock unlock light extinguish fill empty
  words means alone joined-by kind`);

const MAP_FORMS = words(`
  id background light-color light-colour light-direction dimensions layer block square color colour stand`);

module.exports = {
  NAMED_DECLARATIONS,
  UNNAMED_DECLARATIONS,
  OPERATORS,
  CONTROL_FORMS,
  VERTEX_FORMS,
  PROPERTY_AND_VERTEX_FORMS,
  OTHER_FORMS: [...CORE_FORMS, ...GENERATED_TEXT_FORMS, ...WORLD_FORMS, ...MAP_FORMS],
};
