import { COLLECTION_FUNCTIONS } from "./collections";
import { type FunctionDefinition, nameOf } from "./definition";
import { JSON_FUNCTIONS } from "./json";
import { MATHS_FUNCTIONS } from "./maths";
import { NULL_FUNCTIONS } from "./nulls";
import { REGEXP_FUNCTIONS } from "./regexps";
import { TEXT_FUNCTIONS } from "./text";
import { TIME_FUNCTIONS } from "./times";

/** Every scalar function, by its name in upper case. Each gives the same result on a replay. */
export const FUNCTIONS: ReadonlyMap<string, FunctionDefinition> = new Map(
  [
    ...NULL_FUNCTIONS,
    ...TEXT_FUNCTIONS,
    ...REGEXP_FUNCTIONS,
    ...MATHS_FUNCTIONS,
    ...COLLECTION_FUNCTIONS,
    ...JSON_FUNCTIONS,
    ...TIME_FUNCTIONS,
  ].map((definition) => [nameOf(definition), definition]),
);
