import { MessageCircleQuestion } from "lucide-react";
import { focusComposer } from "../composer/focus";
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
            <button key={option} type="button" className="button option" onClick={() => answer("reply", option)}>
              {option}
            </button>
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
        <button type="button" className="button primary tall" disabled={busy || !text.trim()} onClick={reply}>
          {t("Answer")}
        </button>
        <button type="button" className="button quiet tall" disabled={busy} onClick={() => answer("deny")}>
          {t("Skip")}
        </button>
      </div>
      <Failure error={error} />
    </RequestCard>
  );
}
