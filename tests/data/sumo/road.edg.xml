<edges>
    <edge id="entry" from="a" to="b" numLanes="3" speed="30"/>
    <edge id="bridge" from="b" to="c" numLanes="3" speed="30"/>
    <edge id="village" from="c" to="d" numLanes="3" speed="30"/>
    <edge id="exit" from="d" to="e" numLanes="3" speed="30"/>
</edges>
