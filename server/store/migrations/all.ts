import { jobs } from "./1-jobs";
import { timeline } from "./2-timeline";
import { revisions } from "./3-revisions";
import { redrives } from "./4-redrives";
import { reloads } from "./5-reloads";

/** Each entry takes the store one revision further. Add to the end; never change a released one. */
export const MIGRATIONS = [jobs, timeline, revisions, redrives, reloads];
