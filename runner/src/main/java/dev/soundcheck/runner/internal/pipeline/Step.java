package dev.soundcheck.runner.internal.pipeline;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.soundcheck.runner.internal.check.PassScope;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What one run of a pass did to one function or variable.
 *
 * @param number its place among the steps of its module, from 1
 * @param pass as {@code --passes} spells it
 * @param subject the reference to what changed, such as {@code @f}
 */
record Step(int number, String pass, String subject, Transition transition) {
  private static final int CONTEXT_LINES = 2;
  private static final int MOST_LINES = 300;

  /** The time to compare two texts grows with the square of their length. */
  private static final int LONGEST_COMPARED = 5_000;

  private static final Pattern STRING_ATTRIBUTE = Pattern.compile(" \"[^\"]*\"=\"[^\"]*\"");

  String name() {
    return ModuleText.nameOf(subject);
  }

  Step numbered(int other) {
    return new Step(other, pass, subject, transition);
  }

  /** Returns this step with no more of its modules than its function needs, to be kept for long. */
  Step sliced() {
    PassScope scope =
        transition.scope() == PassScope.FUNCTION ? PassScope.FUNCTION : PassScope.CALL_GRAPH;
    Transition.Texts texts =
        new Transition(transition.before(), transition.after(), scope).texts(subject);
    return new Step(
        number,
        pass,
        subject,
        new Transition(new ModuleText(texts.before()), new ModuleText(texts.after()), scope));
  }

  /** Returns what this step, a later one, and those between them did together. */
  Step through(Step last) {
    return new Step(
        number,
        pass,
        subject,
        new Transition(transition.before(), last.transition.after(), PassScope.CALL_GRAPH));
  }

  boolean isOfFunction() {
    return transition.before().defines(subject);
  }

  /** Returns the start of the change as a unified diff, for people. */
  List<String> difference() {
    List<String> old = lines(transition.before());
    List<String> now = lines(transition.after());
    if (Math.min(old.size(), now.size()) > LONGEST_COMPARED) {
      return List.of(
          "@@ from " + old.size() + " lines to " + now.size() + ", too many to compare @@");
    }
    List<String> all =
        UnifiedDiffUtils.generateUnifiedDiff("", "", old, DiffUtils.diff(old, now), CONTEXT_LINES);
    List<String> shown = new ArrayList<>(all.stream().skip(2).limit(MOST_LINES).toList());
    if (all.size() > MOST_LINES + 2) {
      shown.add("@@ and " + (all.size() - MOST_LINES - 2) + " more lines @@");
    }
    return shown;
  }

  private List<String> lines(ModuleText module) {
    String text = CanonicalForm.NODE.matcher(CanonicalForm.of(module, subject)).replaceAll("!<$1>");
    return STRING_ATTRIBUTE.matcher(text).replaceAll("").lines().toList();
  }
}
