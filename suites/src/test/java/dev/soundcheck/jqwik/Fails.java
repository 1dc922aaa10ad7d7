package dev.soundcheck.jqwik;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Lets a property pass only if it fails, and in the way that is stated. */
@Retention(RetentionPolicy.RUNTIME)
@AddLifecycleHook(Fails.Hook.class)
@interface Fails {
  /** A regular expression for the whole shrunk sample, with its white space as single spaces. */
  String sample() default ".*";

  /** What the message must hold. */
  String[] saying() default {};

  /** Turns the expected failure into a success. */
  final class Hook implements AroundPropertyHook {
    /** Outside jqwik's coverage checks and soundcheck's hook, whose verdicts it must see. */
    @Override
    public int aroundPropertyProximity() {
      return -1000;
    }

    @Override
    public PropertyExecutionResult aroundProperty(
        PropertyLifecycleContext context, PropertyExecutor property) {
      Fails expected = context.findAnnotation(Fails.class).orElseThrow();
      PropertyExecutionResult result = property.execute();
      assertEquals(PropertyExecutionResult.Status.FAILED, result.status());
      String sample =
          result.falsifiedParameters().orElse(List.of()).stream()
              .map(value -> value instanceof IrFunction f ? IrPrinter.print(f) : value.toString())
              .collect(Collectors.joining(" | "))
              .replaceAll("\\s+", " ")
              .strip();
      String message = String.valueOf(result.throwable().orElseThrow().getMessage());
      assertTrue(sample.matches(expected.sample()), sample + "\n" + message);
      for (String part : expected.saying()) {
        assertTrue(message.contains(part), message);
      }
      return result.mapToSuccessful();
    }
  }
}
