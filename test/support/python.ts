import { join } from "node:path";
import { messageOf } from "@/lib/errors";
import { cached, shortHash } from "@/server/demo/cache";
import { runCommand } from "@/server/demo/run-command";

const CONFLUENT_KAFKA_VERSION = "2.16.1";

/** A Python that can import confluent-kafka: the independent client that Weir is checked against. */
export async function pythonWithKafka(
  morePackages: string[] = [],
): Promise<{ python: string } | { missing: string }> {
  const interpreter = await runCommand("python3", [
    "-c",
    "import sys; print(sys.base_prefix, sys.version)",
  ]).catch(() => null);
  if (interpreter === null) return { missing: "python3 is not on PATH." };

  // An environment works only with the interpreter that made it, so that is part of its name.
  const name = `confluent-kafka-${CONFLUENT_KAFKA_VERSION}-${shortHash(interpreter + morePackages.join())}`;
  try {
    return {
      python: pythonIn(await cached(name, (folder) => createEnvironment(folder, morePackages))),
    };
  } catch (error) {
    return { missing: `confluent-kafka could not be installed: ${messageOf(error)}` };
  }
}

const pythonIn = (environment: string) => join(environment, "bin", "python");

async function createEnvironment(environment: string, morePackages: string[]): Promise<void> {
  await runCommand("python3", ["-m", "venv", environment]);
  await runCommand(pythonIn(environment), [
    "-m",
    "pip",
    "install",
    "--disable-pip-version-check",
    "--only-binary=:all:",
    `confluent-kafka==${CONFLUENT_KAFKA_VERSION}`,
    ...morePackages,
  ]);
}
