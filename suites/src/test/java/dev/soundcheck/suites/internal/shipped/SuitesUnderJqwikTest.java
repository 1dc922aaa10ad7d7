package dev.soundcheck.suites.internal.shipped;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.verify.Engine;
import dev.soundcheck.verify.Options;
import dev.soundcheck.verify.Verifier;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;

/** Lets jqwik draw the cases, from the generators of all the sampled properties. */
class SuitesUnderJqwikTest {
  private static final Verifier VERIFIER =
      new Verifier(Options.builder().engine(Engine.BOTH).build());

  record Case<T>(Property<T> property, T value) {
    Optional<String> failure() {
      return property.failureOn(value, VERIFIER);
    }

    @Override
    public String toString() {
      return property.name() + "\n" + property.print(value);
    }
  }

  @AfterContainer
  static void close() {
    VERIFIER.close();
  }

  @Provide
  Arbitrary<Case<?>> cases() {
    List<Property<?>> sampled =
        Suites.all().stream()
            .filter(suite -> suite.obstacle().isEmpty())
            .flatMap(suite -> suite.properties("").stream())
            .filter(property -> property.generator().isPresent())
            .toList();
    return Arbitraries.of(sampled).flatMap(SuitesUnderJqwikTest::casesOf);
  }

  private static <T> Arbitrary<Case<?>> casesOf(Property<T> property) {
    return property.generator().orElseThrow().arbitrary().map(value -> new Case<>(property, value));
  }

  @net.jqwik.api.Property(tries = 100, seed = "1", edgeCases = EdgeCasesMode.NONE)
  void eachCaseHolds(@ForAll("cases") Case<?> drawn) {
    assertEquals(Optional.empty(), drawn.failure());
  }
}
