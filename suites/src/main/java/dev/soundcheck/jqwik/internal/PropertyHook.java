package dev.soundcheck.jqwik.internal;

import dev.soundcheck.generators.internal.Feature;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.jqwik.Covers;
import dev.soundcheck.jqwik.Verification;
import dev.soundcheck.jqwik.WithInputs;
import dev.soundcheck.suites.internal.ClaimLedger;
import dev.soundcheck.suites.internal.RefutedError;
import dev.soundcheck.verify.Options;
import java.lang.annotation.Annotation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.AroundTryHook;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.Lifespan;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.lifecycle.Store;
import net.jqwik.api.lifecycle.TryExecutionResult;
import net.jqwik.api.lifecycle.TryExecutor;
import net.jqwik.api.lifecycle.TryLifecycleContext;
import net.jqwik.api.statistics.Statistics;

/**
 * Gives each property a ledger for its assertions, and applies {@link Verification} and {@link
 * Covers}. A property that uses none of those is left as it is.
 */
public final class PropertyHook implements AroundPropertyHook, AroundTryHook {
  /** Holds the defaults of the annotation. */
  @Verification
  private static final class Defaults {}

  @Override
  public PropagationMode propagateTo() {
    return PropagationMode.ALL_DESCENDANTS;
  }

  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) {
    Verification settings =
        nearest(context, Verification.class)
            .orElse(Defaults.class.getAnnotation(Verification.class));
    Options options =
        Options.builder().timeout(Duration.ofMillis(settings.timeoutMillis())).build();
    try (ClaimLedger ledger = new ClaimLedger(options)) {
      Store.create(ClaimLedger.class, Lifespan.PROPERTY, () -> ledger);
      PropertyExecutionResult result = property.execute();
      if (result.throwable().orElse(null) instanceof RefutedError refuted
          && !settings.store().isEmpty()) {
        refuted.store(
            Path.of(settings.store()),
            "property "
                + context.containerClass().getName()
                + "."
                + context.targetMethod().getName());
      }
      return result.status() == PropertyExecutionResult.Status.SUCCESSFUL
          ? ledger.shortfall(settings.maxUndecidedPercent()).map(result::mapToFailed).orElse(result)
          : result;
    }
  }

  @Override
  public TryExecutionResult aroundTry(
      TryLifecycleContext context, TryExecutor attempt, List<Object> parameters) {
    nearest(context, Covers.class).ifPresent(covers -> count(covers, parameters));
    return Store.<ClaimLedger>get(ClaimLedger.class)
        .get()
        .during(() -> attempt.execute(parameters));
  }

  private static void count(Covers covers, List<Object> parameters) {
    for (Object parameter : parameters) {
      Object value = parameter instanceof WithInputs run ? run.function() : parameter;
      if (value instanceof IrFunction function) {
        for (String shape : covers.value()) {
          boolean occurs = feature(shape).occursIn(function);
          Statistics.label(shape)
              .collect(occurs)
              .coverage(
                  shares -> shares.check(true).percentage(share -> share >= covers.percent()));
        }
      }
    }
  }

  private static Feature feature(String shape) {
    return Stream.of(Feature.values())
        .filter(feature -> feature.toString().equals(shape))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no shape '" + shape + "'; there are " + List.of(Feature.values())));
  }

  private static <A extends Annotation> Optional<A> nearest(
      LifecycleContext context, Class<A> type) {
    return context
        .findAnnotation(type)
        .or(() -> context.findAnnotationsInContainer(type).stream().findFirst());
  }
}
