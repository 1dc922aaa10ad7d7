package dev.soundcheck.suites.internal.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.counterexamples.Catalog;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.Verifier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FloatHabitsTest {
  @ParameterizedTest
  @CsvSource({
    "llvm-22-denormal-input-not-flushed, a fold that overlooks the denormal mode",
    "llvm-22-sign-of-nsz-zero, a fold that relies on the sign of a zero from nsz",
    "llvm-22-canonicalize-keeps-negative-zero, ''",
    "llvm-22-nsz-moves-to-a-divisor, ''",
    "llvm-22-fabs-before-fpext, ''"
  })
  void onlyTheHabitsAreGrouped(String entry, String habit) {
    Refinement pair =
        (Refinement)
            Catalog.files().stream()
                .filter(file -> file.name().equals(entry))
                .findFirst()
                .orElseThrow()
                .read()
                .refutation()
                .claim();
    try (Verifier verifier = new Verifier()) {
      assertEquals(habit, FloatHabits.behind(pair, verifier).orElse(""));
    }
  }
}
