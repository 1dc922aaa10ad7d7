package dev.soundcheck.llvm;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The functions that a text defines. One that is not valid does not affect the others. */
public final class IrModule {
  /**
   * A comment that starts with a semicolon.
   *
   * @param line from 1
   * @param column where {@code text} starts, from 1
   * @param text what follows the semicolon
   */
  public record Comment(int line, int column, String text) {}

  /** One {@code define}: a function, or the reason that it is not valid. */
  public static final class Definition {
    private final SourceText source;
    private final String name;
    private final String linkage;
    private final int start;
    private final int end;
    private final Supplier<IrFunction> function;
    private final @Nullable InputException error;

    Definition(
        SourceText source,
        String name,
        String linkage,
        int start,
        int end,
        Supplier<IrFunction> function,
        @Nullable InputException error) {
      this.source = source;
      this.name = name;
      this.linkage = linkage;
      this.start = start;
      this.end = end;
      this.function = function;
      this.error = error;
    }

    /** Returns the name without {@code @}. */
    public String name() {
      return name;
    }

    /** Returns the linkage as LLVM spells it, which is {@code external} if none is written. */
    public String linkage() {
      return linkage;
    }

    /** Returns this function under the name and linkage of an alias. It has no comments. */
    private Definition as(Outline.Alias alias) {
      Supplier<IrFunction> renamed =
          () -> function().withDeclaration(function().declaration().withName(alias.name()));
      return new Definition(
          source, alias.name(), alias.linkage(), alias.start(), alias.start(), renamed, error);
    }

    /** Returns the line of {@code define}, from 1. */
    public int line() {
      return source.lineOf(start);
    }

    /** Returns why the function is not valid, if it is not. */
    public Optional<InputException> error() {
      return Optional.ofNullable(error);
    }

    /**
     * Returns the function. A large module reads it again on each call, so as to hold less.
     *
     * @throws InputException if it is not valid
     */
    public IrFunction function() {
      if (error != null) {
        throw error;
      }
      return function.get();
    }

    /** Returns the comments between {@code define} and the closing brace, in order. */
    public List<Comment> comments() {
      List<Comment> comments = new ArrayList<>();
      String text = source.text();
      Lexer lexer = new Lexer(source, start);
      while (lexer.end() < end) {
        lexer.next();
        for (int i = lexer.previousEnd(); i < lexer.start(); i++) {
          if (text.charAt(i) == ';') {
            int lineEnd = text.indexOf('\n', i);
            lineEnd = lineEnd < 0 ? text.length() : lineEnd;
            String comment = text.substring(i + 1, lineEnd);
            int line = source.lineOf(i);
            comments.add(new Comment(line, i - source.offset(line, 1) + 2, comment));
            i = lineEnd;
          } else if (text.startsWith("/*", i)) {
            i = text.indexOf("*/", i + 2) + 1;
          }
        }
      }
      return comments;
    }
  }

  /** See {@link ModuleParser#printed}. */
  final boolean printed;

  private final SourceText source;
  private final List<Definition> definitions;
  private final Map<String, Definition> byName = new HashMap<>();

  private final List<Definition> aliases = new ArrayList<>();
  private final Map<String, Declaration> declarations = new HashMap<>();

  IrModule(ModuleParser parser) {
    this.source = parser.lexer.source();
    this.printed = parser.printed;
    this.definitions = parser.definitions();
    definitions.forEach(definition -> byName.put(definition.name(), definition));
    for (Map.Entry<String, ModuleParser.Header> entry : parser.declarations.entrySet()) {
      declarations.put(entry.getKey(), entry.getValue().declaration());
    }
    for (Outline.Alias alias : parser.outline.aliases.values()) {
      Definition aliasee = byName.get(alias.aliasee());
      if (aliasee != null && !byName.containsKey(alias.name())) {
        aliases.add(aliasee.as(alias));
        byName.put(alias.name(), aliases.get(aliases.size() - 1));
      }
    }
  }

  /** Returns the text that was read. */
  public SourceText source() {
    return source;
  }

  /** Returns every definition, valid or not, in the order of the text. */
  public List<Definition> definitions() {
    return definitions;
  }

  /** Returns each alias of a defined function, as a definition with that function's body. */
  public List<Definition> aliases() {
    return List.copyOf(aliases);
  }

  /** Returns what a {@code declare} says of {@code name}, which is given without {@code @}. */
  public Optional<Declaration> declaration(String name) {
    return Optional.ofNullable(declarations.get(name));
  }

  /** Returns the definition or alias of {@code name}, which is given without {@code @}. */
  public Optional<Definition> definition(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** Returns the valid functions in the order of the text. See {@link #errors()} for the rest. */
  public List<IrFunction> functions() {
    return definitions.stream().filter(d -> d.error().isEmpty()).map(Definition::function).toList();
  }

  /**
   * Returns the function {@code name}, if the text defines it.
   *
   * @throws InputException if it is not valid
   */
  public Optional<IrFunction> function(String name) {
    return definition(name).map(Definition::function);
  }

  /** Returns one error for each definition that is not valid. */
  public List<InputException> errors() {
    return definitions.stream().flatMap(definition -> definition.error().stream()).toList();
  }
}
