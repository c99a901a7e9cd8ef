package dev.drover.benchmarks.comparison;

import dev.drover.benchmarks.jobs.BreadthJobs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A job and its input. The words are those that follow {@code hadoop jar}, less the paths. */
record Workload(String name, Input input, List<String> words) {
  private static final String IN = "{in}";
  private static final String OUT = "{out}";

  static List<Workload> all(Path home) {
    Path target = home.resolve("benchmarks/comparison/target");
    String apache = target.resolve("dependency/hadoop-mapreduce-examples.jar").toString();
    String avro = avroJar(home);
    String streaming = home.resolve("target/lib/tools/hadoop-streaming.jar").toString();
    List<String> own =
        List.of(target.resolve("comparison.jar").toString(), BreadthJobs.class.getName());
    List<String> wordCount = List.of(apache, "wordcount");
    return List.of(
        of("tiny", Input.TINY, wordCount, 1, IN, OUT),
        of("smallfiles", Input.SMALL_FILES, wordCount, 1, IN, OUT),
        of("wordcount", Input.WORDS, wordCount, 2, IN, OUT),
        of("terasort", Input.RECORDS, List.of(apache, "terasort"), 4, IN, OUT),
        of("secondarysort", Input.PAIRS, List.of(apache, "secondarysort"), 2, IN, OUT),
        of("grep", Input.WORDS, List.of(apache, "grep"), 2, IN, OUT, "z[a-e][a-z]+"),
        of(
            "streaming",
            Input.PAIRS,
            List.of(streaming),
            2,
            "-input",
            IN,
            "-output",
            OUT,
            "-mapper",
            "cut -c1-6",
            "-reducer",
            "uniq -c"),
        of("old-api", Input.WORDS, own, 2, "old-api", IN, OUT),
        of("shared-prefix", Input.URLS, own, 2, "sort-lines", IN, OUT),
        of("composite-key", Input.PAIRS, own, 2, "composite-key", IN, OUT),
        of("avro-keys", Input.PAIRS, own, 2, "-libjars", avro, "avro-keys", IN, OUT),
        of("unique-keys", Input.PAIRS, own, 2, "count-lines", IN, OUT),
        of("large-values", Input.LARGE_VALUES, own, 2, "sort-lines", IN, OUT),
        of("gzip", Input.GZIPPED_WORDS, wordCount, 2, IN, OUT),
        of("sequence-files", Input.SEQUENCE_FILES, own, 2, "sort-sequence-files", IN, OUT),
        of("map-only", Input.URLS, own, 0, "sort-lines", IN, OUT),
        of("thousand-by-thousand", Input.THOUSAND_FILES, own, 1000, "sort-lines", IN, OUT));
  }

  /** Drivers need it on their class path too. */
  static String avroJar(Path home) {
    return home.resolve("benchmarks/comparison/target/dependency/avro-mapred.jar").toString();
  }

  List<String> command(String in, String out) {
    return words.stream()
        .map(word -> word.equals(IN) ? in : word.equals(OUT) ? out : word)
        .toList();
  }

  private static Workload of(
      String name, Input input, List<String> program, int reduces, String... arguments) {
    List<String> words = new ArrayList<>(program);
    words.add("-Dmapreduce.job.reduces=" + reduces);
    words.addAll(List.of(arguments));
    return new Workload(name, input, words);
  }
}
