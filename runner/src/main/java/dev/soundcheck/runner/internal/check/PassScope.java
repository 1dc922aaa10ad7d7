package dev.soundcheck.runner.internal.check;

/** How much of its module a transformation could look at, and how much of that a check is shown. */
public enum PassScope {
  /** Each function was changed without a look at its callers. */
  FUNCTION,

  /** Callers and callees may have changed together, and the modules may be parts of larger ones. */
  CALL_GRAPH,

  /** Anything may have changed, and the modules are whole. */
  MODULE
}
