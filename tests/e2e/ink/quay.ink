=== quay ===
- (stalls)
* [Buy chestnuts]
    ~ coins--
    They burn your fingers. -> stalls
* {stalls > 1} [Give one to the dog] The dog is not impressed. -> stalls
* [Join the queue]
- ->->
