/* Graphs. Only captured steps do anything when one is launched. */
#include "driver.h"

#include <string.h>

void perform(const struct step *step) {
    if (step->allocation)
        step->allocation->unmapped = false;
    else
        memset(step->target, step->value, step->bytes);
}

static struct object *copy(const struct object *graph, enum kind kind, struct object *owner) {
    struct object *made = make(kind, owner);
    memcpy(made->steps, graph->steps, sizeof made->steps);
    made->step_count = graph->step_count;
    return made;
}

#define ENTER_GRAPH(graph)                                                                         \
    ENTER();                                                                                       \
    REQUIRE(find(GRAPH, graph), INVALID_VALUE)

ENTRY(cuGraphCreate, 10000, CUgraph *graph, unsigned flags) {
    ENTER();
    *graph = (CUgraph)make(GRAPH, NULL);
    return CUDA_SUCCESS;
}

ENTRY(cuGraphClone, 10000, CUgraph *clone, CUgraph graph) {
    ENTER_GRAPH(graph);
    *clone = (CUgraph)copy(find(GRAPH, graph), GRAPH, NULL);
    return CUDA_SUCCESS;
}

ENTRY(cuGraphAddEmptyNode, 10000, CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
      size_t count) {
    ENTER_GRAPH(graph);
    *node = (CUgraphNode)make(NODE, find(GRAPH, graph));
    return CUDA_SUCCESS;
}

ENTRY(cuGraphAddChildGraphNode, 10000, CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
      size_t count, CUgraph child) {
    ENTER_GRAPH(graph);
    REQUIRE(find(GRAPH, child), INVALID_VALUE);
    struct object *made = make(NODE, find(GRAPH, graph));
    made->graph = copy(find(GRAPH, child), GRAPH, made);
    *node = (CUgraphNode)made;
    return CUDA_SUCCESS;
}

ENTRY(cuGraphChildGraphNodeGetGraph, 10000, CUgraphNode node, CUgraph *graph) {
    ENTER();
    REQUIRE(find(NODE, node) && find(NODE, node)->graph, INVALID_VALUE);
    *graph = (CUgraph)find(NODE, node)->graph;
    return CUDA_SUCCESS;
}

ENTRY(cuGraphDestroy, 10000, CUgraph graph) {
    return destroy(GRAPH, graph);
}

ENTRY(cuGraphInstantiateWithFlags, 11040, CUgraphExec *exec, CUgraph graph,
      unsigned long long flags) {
    ENTER_GRAPH(graph);
    *exec = (CUgraphExec)copy(find(GRAPH, graph), GRAPH_EXEC, current_context());
    return CUDA_SUCCESS;
}

ENTRY(cuGraphExecDestroy, 10000, CUgraphExec exec) {
    return destroy(GRAPH_EXEC, exec);
}
