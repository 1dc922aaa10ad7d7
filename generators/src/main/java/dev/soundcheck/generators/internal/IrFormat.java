package dev.soundcheck.generators.internal;

import dev.soundcheck.analysis.Range;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import net.jqwik.api.SampleReportingFormat;

/** Makes jqwik show a failing function as IR, and a range or a constant with its type. */
public final class IrFormat implements SampleReportingFormat {
  @Override
  public boolean appliesTo(Object value) {
    return value instanceof IrFunction || value instanceof Range || value instanceof Constant;
  }

  @Override
  public Object report(Object value) {
    if (value instanceof Range range) {
      return SampleReportingFormat.plainLabel("i" + range.width() + " " + range);
    }
    return value instanceof Constant constant
        ? SampleReportingFormat.plainLabel(constant.type() + " " + constant)
        : IrPrinter.print((IrFunction) value);
  }
}
