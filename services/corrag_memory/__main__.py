from corrag.worker import serve
from corrag_memory.service import wire

serve("memory", wire, threads=4)
