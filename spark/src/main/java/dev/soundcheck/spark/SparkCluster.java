package dev.soundcheck.spark;

import dev.soundcheck.suites.internal.fuzz.Campaign;
import dev.soundcheck.suites.internal.fuzz.Fuzzer;
import dev.soundcheck.suites.internal.fuzz.UnitReport;
import dev.soundcheck.suites.internal.fuzz.Workers;
import java.io.File;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Runs units as Spark tasks. A unit depends only on its campaign and its number, so Spark may run
 * one again after losing a worker, and the findings stay the same.
 */
public final class SparkCluster implements Workers.Cluster {
  private static final Pattern NOT_IN_SPARK =
      Pattern.compile("(soundcheck|z3-turnkey|turnkey|jqwik).*\\.jar");
  private static final int UNITS_PER_CORE = 4;

  @Override
  public Workers connect(String master) {
    SparkConf settings = new SparkConf().setMaster(master).setAppName("soundcheck fuzz");
    settings.setIfMissing("spark.ui.enabled", "false").setIfMissing("spark.log.level", "WARN");
    Stream<String> ours = classPath().filter(SparkCluster::isShipped).map(File::getAbsolutePath);
    settings.setJars(
        Stream.concat(Stream.of(settings.get("spark.jars", "")), ours)
            .filter(jars -> !jars.isEmpty())
            .toArray(String[]::new));
    return new Session(new JavaSparkContext(settings));
  }

  static Stream<File> classPath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(File::new);
  }

  /** Returns whether the driver sends {@code jar} to the workers, whose Spark does not have it. */
  static boolean isShipped(File jar) {
    return NOT_IN_SPARK.matcher(jar.getName()).matches();
  }

  private record Session(JavaSparkContext spark) implements Workers {
    /** Units go in waves, which keeps the driver's memory flat and lets it save its progress. */
    @Override
    public void run(
        Campaign campaign, Iterator<Long> units, Instant deadline, Consumer<UnitReport> reports) {
      while (units.hasNext()) {
        List<Long> wave = new ArrayList<>();
        while (wave.size() < UNITS_PER_CORE * spark.defaultParallelism() && units.hasNext()) {
          wave.add(units.next());
        }
        spark
            .parallelize(wave, wave.size())
            .map(unit -> hunt(campaign, unit, deadline))
            .collect()
            .forEach(reports);
      }
    }

    @Override
    public void close() {
      spark.close();
    }
  }

  private static UnitReport hunt(Campaign campaign, long unit, Instant deadline) {
    try (Fuzzer hunter = new Fuzzer(campaign)) {
      return hunter.run(unit, deadline, finding -> {});
    }
  }
}
