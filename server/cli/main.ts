import { parseArgs } from "node:util";
import { isWeirError, messageOf, WeirError } from "@/lib/errors";
import { VERSION } from "@/server/package-info";
import { say, stopSignal } from "./command";
import { COMMANDS, helpText } from "./commands";
import { loadSettings } from "./settings";
import { flagOf, SETTING_KEYS } from "./settings-schema";

async function main([name, ...args]: string[]): Promise<unknown> {
  if (name === "--version" || name === "-v") return say(VERSION);
  if (name === undefined || [name, ...args].some((arg) => /^(help|--help|-h)$/.test(arg)))
    return say(helpText());
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) {
    throw new WeirError(
      "invalid",
      `There is no command "${name}". Use one of: ${Object.keys(COMMANDS).join(", ")}.`,
    );
  }

  const { values: flags, positionals: operands } = parseFlags(args, command.flags);
  if (operands.length < command.operands.least || operands.length > command.operands.most)
    throw new WeirError("invalid", `Usage: ${command.usage}`);
  const settings = await loadSettings(flags, process.env, flags.config?.toString());
  const signal = stopSignal();
  return (await command.load())({ settings, flags, operands, signal });
}

function parseFlags(args: string[], own: (typeof COMMANDS)[string]["flags"]) {
  const options: typeof own = { ...own, config: { type: "string" } };
  for (const key of SETTING_KEYS) options[flagOf(key)] = { type: "string" };
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const [problem] = messageOf(error).split(/\.\s/);
    throw new WeirError("invalid", `${problem}. See weir --help.`);
  }
}

/** A pipe takes long output in parts, and exiting at once would cut it off. */
async function exit(code: number): Promise<never> {
  await new Promise((written) => process.stdout.write("", written));
  process.exit(code);
}

try {
  await main(process.argv.slice(2));
  await exit(0);
} catch (error) {
  console.error(isWeirError(error) ? `weir: ${error.message}` : error);
  await exit(1);
}
