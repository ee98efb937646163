import { RotateCw, Wrench } from "lucide-react";
import { RecordContents } from "@/components/records/payload";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Fact, Facts } from "@/components/ui/facts";
import { UNKNOWN } from "@/lib/format/numbers";
import { formatTime } from "@/lib/format/times";
import type { DeadLetter, LetterSelection } from "@/lib/schemas/repair";
import { only } from "./origin";

export function DeadLetterSheet({
  letter,
  canRedrive,
  onRedrive,
  onFix,
  onClose,
}: {
  letter: DeadLetter;
  canRedrive: boolean;
  onRedrive: (selection: LetterSelection) => void;
  onFix: () => void;
  onClose: () => void;
}) {
  return (
    <Dialog title="Dead letter" place="side" onClose={onClose}>
      <Banner tone="warn">{letter.reason}</Banner>
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" icon={Wrench} disabled={!canRedrive} onClick={onFix}>
          Fix the mapping
        </Button>
        <Button icon={RotateCw} disabled={!canRedrive} onClick={() => onRedrive(only(letter))}>
          Redrive
        </Button>
      </div>
      <Facts>
        <Fact label="Field">
          <span className="code">{letter.field ?? UNKNOWN}</span>
        </Fact>
        <Fact label="Origin">
          <span className="code">{letter.topic}</span>, partition {letter.partition}, offset{" "}
          {letter.offset}
          {letter.generation > 0 && `, generation ${letter.generation}`}
        </Fact>
        <Fact label="Set aside">{formatTime(letter.setAsideAt)}</Fact>
      </Facts>
      <RecordContents record={letter} />
    </Dialog>
  );
}
