<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>queens</Title>
    <AppVersion>0.4</AppVersion>
    <Description>Counts the solutions of the N-Queens problem. The classic workload is one count by plain backtracking, divided among the threads. The vector workload is a count on each thread, with the processor's widest instructions.</Description>
    <ResultScale>Counts Per Minute</ResultScale>
    <Proportion>HIB</Proportion>
    <TimesToRun>1</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux</SupportedPlatforms>
    <SoftwareType>Benchmark</SoftwareType>
    <TestType>Processor</TestType>
    <License>Free</License>
    <Status>Unverified</Status>
    <EnvironmentSize>10</EnvironmentSize>
    <InternalTags>SMP</InternalTags>
    <Maintainer>The queens project</Maintainer>
  </TestProfile>
</PhoronixTestSuite>
