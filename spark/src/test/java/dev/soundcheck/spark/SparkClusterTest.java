package dev.soundcheck.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.soundcheck.counterexamples.EntryFile;
import dev.soundcheck.counterexamples.Store;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.runner.internal.schedule.Shard;
import dev.soundcheck.suites.internal.fuzz.Campaign;
import dev.soundcheck.suites.internal.fuzz.CampaignRun;
import dev.soundcheck.suites.internal.fuzz.Workers;
import dev.soundcheck.verify.Options;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SparkClusterTest {
  @TempDir Path folder;

  private final List<Process> daemons = new ArrayList<>();

  @AfterEach
  void stopDaemons() {
    daemons.forEach(SparkClusterTest::kill);
  }

  private static void kill(Process daemon) {
    List<ProcessHandle> children = daemon.descendants().toList();
    daemon.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }

  @Test
  @Timeout(1200)
  void aClusterThatLosesAWorkerFindsWhatALocalRunDoes() throws Exception {
    assumeTrue(
        new Opt("opt-14").run("", List.of("--version")).succeeded(), "opt-14 is not installed");
    assumeTrue(
        SparkCluster.classPath().anyMatch(jar -> jar.getName().startsWith("soundcheck-core")),
        "run mvn verify, which makes the jars");
    installSpark();
    String port = start("master");
    start("first", port);
    start("second", port);

    Campaign campaign = campaign();
    List<Item> onCluster;
    System.setProperty("spark.driver.host", Daemon.HOST);
    System.setProperty("spark.executor.memory", "600m");
    System.setProperty("spark.jars", ownJar());
    Thread killer = new Thread(this::killAWorkerThatIsRunningOpt);
    killer.setDaemon(true);
    killer.start();
    try (Workers cluster = new SparkCluster().connect("spark://" + Daemon.HOST + ":" + port)) {
      onCluster = run(campaign, "cluster", Optional.of(cluster));
    }
    assertEquals(2, daemons.stream().filter(Process::isAlive).count(), "one worker was killed");

    List<Item> local = run(campaign, "local", Optional.empty());
    assertNotEquals(List.of(), entries("local"));
    assertEquals(entries("local"), entries("cluster"));
    assertEquals(local.toString(), onCluster.toString());
    assertEquals(
        local.get(local.size() - 1).coverage(), onCluster.get(onCluster.size() - 1).coverage());
  }

  private static Campaign campaign() {
    Campaign.Checking checking =
        Campaign.Checking.of(
            Options.builder().undefInputs(false).timeout(Duration.ofSeconds(2)).build(),
            Duration.ZERO,
            true);
    return new Campaign(
        "opt-14", "instcombine", Campaign.Source.RANDOM, List.of(), 1, 6000, checking);
  }

  /** A worker's descendants are its executor and, only while it has a unit, an {@code opt}. */
  private void killAWorkerThatIsRunningOpt() {
    while (daemons.stream().allMatch(Process::isAlive)) {
      daemons.stream()
          .filter(
              daemon ->
                  daemon
                      .descendants()
                      .anyMatch(
                          child -> child.info().commandLine().orElse("").contains("-passes=")))
          .findFirst()
          .ifPresent(SparkClusterTest::kill);
      LockSupport.parkNanos(20_000_000);
    }
  }

  private List<Item> run(Campaign campaign, String store, Optional<Workers> cluster)
      throws IOException {
    List<Item> items = new ArrayList<>();
    new CampaignRun(campaign, true, Optional.empty(), Shard.WHOLE, folder.resolve(store))
        .run(new OrderedExecutor(2), cluster, items::add);
    return items;
  }

  private List<String> entries(String store) throws IOException {
    return new Store(folder.resolve(store)).files().stream().map(EntryFile::name).toList();
  }

  /** The workers get Spark's jars and none of ours, so the driver has to send those. */
  private void installSpark() throws IOException {
    Path jars = Files.createDirectories(folder.resolve("spark/jars"));
    Files.createFile(folder.resolve("spark/RELEASE"));
    for (File jar :
        SparkCluster.classPath().filter(f -> f.isFile() && !SparkCluster.isShipped(f)).toList()) {
      Files.createSymbolicLink(jars.resolve(jar.getName()), jar.toPath().toAbsolutePath());
    }
  }

  /** This module has no jar yet when its tests run. */
  private String ownJar() throws Exception {
    Path classes =
        Path.of(SparkCluster.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String jar = folder.resolve("soundcheck-spark.jar").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar, "-C", classes.toString(), ".");
    return jar;
  }

  /** Starts a daemon, and returns its port. */
  private String start(String name, String... masterPort) throws IOException, InterruptedException {
    Path ready = folder.resolve(name);
    Path log = folder.resolve(name + ".log");
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Daemon.class.getName(),
            ready.toString());
    command.command().addAll(List.of(masterPort));
    command.environment().put("SPARK_LOCAL_IP", Daemon.HOST);
    command.environment().put("SPARK_HOME", folder.resolve("spark").toString());
    command.environment().put("SPARK_SCALA_VERSION", "2.13");
    Process daemon = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    daemons.add(daemon);
    while (!Files.exists(ready)) {
      assertTrue(daemon.isAlive(), Files.readString(log));
      Thread.sleep(100);
    }
    return Files.readString(ready);
  }
}
