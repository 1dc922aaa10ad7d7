package dev.soundcheck.jqwik;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Reports, through jqwik's statistics, how many of a property's functions have each shape, and
 * fails the property if too few do. On a class, it applies to each property that has a function.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Covers {
  /**
   * The shapes, as {@code suite} names them: {@code loop}, {@code phi}, {@code vector} and so on.
   */
  String[] value();

  /** The least share of functions that must have each shape. With 0 they are only reported. */
  double percent() default 1;
}
