package dev.soundcheck.runner.internal.pipeline;

import dev.soundcheck.runner.internal.check.PassScope;
import java.util.List;

/**
 * The module at one moment of a pipeline.
 *
 * @param passes the classes, such as {@code InstCombinePass}, of the passes that changed it since
 *     the last dump; none if those changes are of no interest
 * @param scope what those passes could look at
 */
record Dump(List<String> passes, PassScope scope, ModuleText module) {
  /** Returns a dump that only serves as the start of the next step. */
  static Dump start(String module) {
    return new Dump(List.of(), PassScope.FUNCTION, new ModuleText(module));
  }

  /** Returns the scope of a pass that ran on {@code unit}, as the pass manager logs it. */
  static PassScope scopeOf(String unit) {
    if (unit.equals("[module]")) {
      return PassScope.MODULE;
    }
    return unit.startsWith("(") ? PassScope.CALL_GRAPH : PassScope.FUNCTION;
  }
}
