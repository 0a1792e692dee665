import { MessageCircleQuestion } from "lucide-react";
import { focusComposer } from "../composer/focus";
import { Button } from "../ui/controls";
import { Failure } from "../ui/Failure";
import { Growing } from "../ui/Growing";
import { Markdown } from "../ui/Markdown";
import { t, tx } from "../words/t";
import { useAnswer } from "./answers";
import { RequestCard, type RequestProps } from "./RequestCard";

export function Question(props: RequestProps) {
  const { answer, busy, error, typed: text, setText } = useAnswer(props);
  const options = [...new Set(props.ask.options)];
  const reply = () => text.trim() && answer("reply", text.trim());
  return (
    <RequestCard {...props} icon={<MessageCircleQuestion />} headline={(name) => tx("{name} has a question", { name })}>
      <Markdown text={props.ask.question ?? props.ask.summary} />
      {options.length > 0 && (
        <fieldset className="buttons" disabled={busy}>
          {options.map((option) => (
            <Button key={option} look="option" onClick={() => answer("reply", option)}>
              {option}
            </Button>
          ))}
        </fieldset>
      )}
      <div className="inline-form">
        <Growing
          className="field"
          aria-label={t("Your answer")}
          placeholder={options.length > 0 ? t("Or answer in your own words") : t("Your answer")}
          value={text}
          onText={setText}
          onEnter={reply}
          onEscape={focusComposer}
        />
        <Button look="primary tall" disabled={busy || !text.trim()} onClick={reply}>
          {t("Answer")}
        </Button>
        <Button look="quiet tall" disabled={busy} onClick={() => answer("deny")}>
          {t("Skip")}
        </Button>
      </div>
      <Failure error={error} />
    </RequestCard>
  );
}
