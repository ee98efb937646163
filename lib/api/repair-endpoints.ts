import { z } from "zod";
import { DeadLetter } from "@/lib/schemas/jobs";
import type { Endpoint } from "./endpoint";

export const repairEndpoints = {
  listDeadLetters: {
    method: "GET",
    path: "/api/jobs/{name}/dead-letters",
    summary: "A job's newest 200 dead letters",
    reply: z.object({ deadLetters: z.array(DeadLetter) }),
  },

} as const satisfies Record<string, Endpoint>;
