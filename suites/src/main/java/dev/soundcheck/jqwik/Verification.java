package dev.soundcheck.jqwik;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Sets how {@link IrAssertions} work in a property, or in each property of a class. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Verification {
  /** The time for one claim. jqwik stops shrinking after ten seconds, so keep it short. */
  long timeoutMillis() default 2000;

  /** The largest share of claims that may get no verdict. */
  double maxUndecidedPercent() default 10;

  /** The folder in which the shrunk counterexample is kept for {@code replay}; empty for none. */
  String store() default ".soundcheck/counterexamples";
}
