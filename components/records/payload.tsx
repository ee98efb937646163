import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/page";
import { formatCount } from "@/lib/format/numbers";
import type { Payload, RecordLine } from "@/lib/schemas/records";

const FORMAT_NAMES = { json: "JSON", text: "Text", bytes: "Bytes, as base64" };

/** More than the widest screen shows on one line. */
const LINE_CHARACTERS = 500;

/** A key or value on one line, with null and empty told apart. */
export function PayloadLine({ payload }: { payload: Payload | null }) {
  if (!payload) return <span className="text-faint italic">null</span>;
  if (payload.text === "") return <span className="text-faint italic">empty</span>;
  return (
    <>
      {payload.format === "bytes" && <span className="mr-2 text-faint italic">base64</span>}
      {payload.text.slice(0, LINE_CHARACTERS)}
    </>
  );
}

export function ValueLine({ payload }: { payload: Payload | null }) {
  return payload ? <PayloadLine payload={payload} /> : <Badge>Tombstone</Badge>;
}

/** A record's key, value and headers in full. */
export function RecordContents({
  record,
}: {
  record: Pick<RecordLine, "key" | "value" | "headers">;
}) {
  return (
    <>
      <PayloadSection title="Key" payload={record.key} whenNull="No key." />
      <PayloadSection
        title="Value"
        payload={record.value}
        whenNull="Tombstone: the value is null."
      />
      <Section title="Headers">
        {record.headers.length === 0 && <p className="text-muted">No headers.</p>}
        <div className="code">
          <Facts>
            {record.headers.map(({ name, value }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a header's name may repeat
              <Fact key={index} label={name}>
                {value?.text && value.format !== "bytes" ? (
                  value.text
                ) : (
                  <PayloadLine payload={value} />
                )}
              </Fact>
            ))}
          </Facts>
        </div>
      </Section>
    </>
  );
}

function PayloadSection({
  title,
  payload,
  whenNull,
}: {
  title: string;
  payload: Payload | null;
  whenNull: string;
}) {
  if (!payload?.text) {
    return (
      <Section title={title}>
        <p className="text-muted">{payload ? "Empty, with no bytes." : whenNull}</p>
      </Section>
    );
  }
  const { format, text, cutFromBytes } = payload;
  const cut = cutFromBytes ? ` · only the start of ${formatCount(cutFromBytes)} bytes` : "";
  return (
    <Section title={title} note={FORMAT_NAMES[format] + cut}>
      <CodeBlock text={text} isJson={format === "json" && !cut} />
    </Section>
  );
}
