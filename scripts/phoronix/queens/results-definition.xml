<?xml version="1.0"?>
<PhoronixTestSuite>
  <ResultsParser>
    <OutputTemplate>classic_single #_RESULT_# (1 thread, 1 run)</OutputTemplate>
    <LineHint>classic_single</LineHint>
    <ArgumentsDescription>Workload: Classic - One Thread</ArgumentsDescription>
  </ResultsParser>
  <ResultsParser>
    <OutputTemplate>classic_multi #_RESULT_# (1 thread, 1 run)</OutputTemplate>
    <LineHint>classic_multi</LineHint>
    <ArgumentsDescription>Workload: Classic - All Threads</ArgumentsDescription>
  </ResultsParser>
  <ResultsParser>
    <OutputTemplate>vector_single #_RESULT_# (1 thread, 1 run)</OutputTemplate>
    <LineHint>vector_single</LineHint>
    <ArgumentsDescription>Workload: Vector - One Thread</ArgumentsDescription>
  </ResultsParser>
  <ResultsParser>
    <OutputTemplate>vector_multi #_RESULT_# (1 thread, 1 run)</OutputTemplate>
    <LineHint>vector_multi</LineHint>
    <ArgumentsDescription>Workload: Vector - All Threads</ArgumentsDescription>
  </ResultsParser>
</PhoronixTestSuite>
