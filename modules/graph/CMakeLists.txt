tessera_add_module(graph
    SOURCES
        src/executor.cpp src/graph.cpp src/graphviz.cpp src/pass.cpp src/planner.cpp src/pool.cpp
        src/presenting.cpp src/rendering.cpp src/transfers.cpp
    PUBLIC tessera::gpu)

tessera_add_tests(graph
    SOURCES tests/graph_test.cpp tests/planner_test.cpp
    LIBRARIES tessera::graph tessera_test_gpu)
