package dev.soundcheck.llvm;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.IrFunction;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a module's own text again, with the bodies of some functions replaced. */
final class ModuleEditor {
  private final IrModule module;
  private final ModuleParser parser;
  private final Map<String, Declaration> undeclared = new LinkedHashMap<>();
  private final Map<String, Global> undefined = new LinkedHashMap<>();
  private final long firstNode;
  private final boolean takesBlockAddresses;
  private int loops;

  ModuleEditor(IrModule module) {
    this.module = module;
    this.parser = new ModuleParser(module.source(), module.printed);
    this.takesBlockAddresses = module.source().text().contains("blockaddress");
    this.firstNode =
        parser.outline.metadata.keySet().stream()
            .filter(number -> number.length() < 18)
            .mapToLong(number -> Long.parseLong(number) + 1)
            .max()
            .orElse(0);
  }

  String text(List<IrFunction> replacements) {
    Map<String, IrFunction> changed = new HashMap<>();
    for (IrFunction function : replacements) {
      IrFunction old = module.function(function.name()).orElse(null);
      if (old == null || !old.declaration().equals(function.declaration())) {
        throw new IllegalArgumentException("the module has no " + function.declaration().header());
      }
      if (!old.blocks().equals(function.blocks())) {
        changed.put(function.name(), function);
        function.globals().values().forEach(this::declare);
      }
    }
    String source = module.source().text();
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Outline.Entity entity : parser.outline.functions) {
      IrFunction function = entity.defined() ? changed.get(entity.name()) : null;
      if (function != null) {
        SourceSpans layout = new SourceSpans();
        IrFunction old = FunctionParser.read(parser, entity, layout);
        text.append(source, copied, entity.start());
        copied = parser.lexer.previousEnd();
        text.append(new FunctionEditor(this, old, layout, function).text());
      }
    }
    text.append(source, copied, source.length());
    if (!undeclared.isEmpty() || !undefined.isEmpty() || loops > 0) {
      text.append(text.charAt(text.length() - 1) == '\n' ? "\n" : "\n\n");
      undefined.values().forEach(variable -> text.append(ModuleWriter.variable(variable)));
      undeclared.values().forEach(callee -> text.append(callee).append('\n'));
      text.append(ModuleWriter.loopNodes(firstNode, loops));
    }
    return text.toString();
  }

  ModuleParser parser() {
    return parser;
  }

  /** Returns whether a block's number may be mentioned outside its function. */
  boolean takesBlockAddresses() {
    return takesBlockAddresses;
  }

  /** Makes sure that the module declares {@code callee}. */
  void declare(Declaration callee) {
    if (!parser.outline.functionsByName.containsKey(callee.name())) {
      undeclared.putIfAbsent(callee.name(), callee);
    }
  }

  private void declare(Global global) {
    if (global.function().isPresent()) {
      declare(global.function().get());
    } else if (!parser.outline.variables.containsKey(global.name())) {
      undefined.putIfAbsent(global.name(), global);
    }
  }

  /** Returns a new node for a loop that must make progress. */
  String newLoopNode() {
    return "!" + (firstNode + loops++);
  }
}
