package dev.soundcheck.verify.internal.claim.refinement.query;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.verify.internal.claim.refinement.Bodies;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which arguments the shortcut leaves to the query with undef, which is far dearer. */
class SingleUseShortcutTest {
  /** A result that reads {@code %x} once in each of its fields. */
  private static final String FIELDS =
      "{i4, i4} @f(i4 %x) {|%a = insertvalue {i4, i4} poison, i4 %x, 0"
          + "|%r = insertvalue {i4, i4} %a, i4 %x, 1|ret {i4, i4} %r";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          '';    ret i4 0; call void @use2(i4 %x, i4 %x)|%r = add i4 %x, %y|ret i4 %r
          %x;    ret i4 0; %r = add i4 %x, %x|ret i4 %r
          %y;    ret i4 0; %r = freeze i4 %y|ret i4 %r
          %x %y; ret i4 0; %r = call i4 @safe(i4 %x)|ret i4 %r
          %y;    ret i4 0; i4 @f(i4 %x, i4 noundef %y) {|ret i4 0
          '';    FIELDS; FIELDS
          %x;    {i4, i4} @f(i4 %x) {|%a = insertvalue {i4, i4} zeroinitializer, i4 %x, 0|%s = select i1 undef, {i4, i4} %a, {i4, i4} zeroinitializer|%r = insertvalue {i4, i4} %s, i4 1, 1|ret {i4, i4} %r; FIELDS
          """)
  void anArgumentStaysUndefUnlessEachThingShownUsesItOnce(
      String expected, String ours, String theirs) {
    IrFunction source = Bodies.function("i4 @f(i4 %x, i4 %y)", ours.replace("FIELDS", FIELDS));
    IrFunction target = Bodies.function("i4 @f(i4 %x, i4 %y)", theirs.replace("FIELDS", FIELDS));
    Terms terms = new Terms();
    List<Argument> arguments = RefinementQuery.arguments(terms, source, true, true);
    EncodedFunction encoded =
        EncodedFunction.encode(
            terms,
            new Encoder(terms, new CutPoints(target), new Environment(terms)),
            arguments.stream().map(Argument::symbolic).toList(),
            1);
    List<Argument> remaining =
        SingleUseShortcut.remaining(source, target, arguments, encoded.summary());
    assertEquals(
        expected,
        IntStream.range(0, remaining.size())
            .filter(i -> !remaining.get(i).origins().isEmpty())
            .mapToObj(i -> source.parameters().get(i).register().toString())
            .collect(Collectors.joining(" ")));
  }
}
